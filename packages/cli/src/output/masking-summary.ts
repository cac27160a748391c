import { advice, step } from '@dialometer/core/advice';
import { numeral } from '@dialometer/core/phrases';
import type { HiddenCounts } from '@dialometer/pipeline/rating/preview-masking';

export function describeHidden(hidden: HiddenCounts) {
  const counts = hidden.map(({ name, count }) => `${name} ${numeral(count)}`).join(', ');
  return hidden.length === 0
    ? 'Masking finds nothing to hide in these dialogs.'
    : advice`Hidden from raters: ${counts}. ${step('previewMasking')} shows examples.`;
}
