import { advice, option } from '@dialometer/core/advice';
import { invalid } from '@dialometer/core/error';
import { DEFAULT_LANGUAGE } from '@dialometer/core/page-texts';
import { listed } from '@dialometer/core/phrases';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import {
  CONTENT_WARNINGS,
  DEFAULT_APPROVAL_RATE,
  type Recruitment,
} from '@dialometer/core/recruitment';
import type { Platform } from '@dialometer/crowd/platforms/platform';
import { refuseOptions } from './access.ts';

/** As `fluentIn`, it asks for no language. */
export const ANY_LANGUAGE = 'any';

/** What was asked for, with the defaults that the platform can apply. */
export function recruitmentOf(
  { title, marketplace }: Platform,
  questionnaire: Questionnaire,
  options: Recruitment,
): Recruitment {
  const { countries, approvalRate, contentWarning, project } = options;
  if (contentWarning !== undefined && !CONTENT_WARNINGS.includes(contentWarning)) {
    throw invalid(
      `There is no content warning "${contentWarning}"`,
      advice`Give ${option('contentWarning')} with ${listed(CONTENT_WARNINGS, 'or')}.`,
    );
  }
  const languageOf = (tag: string | undefined) => (tag === ANY_LANGUAGE ? undefined : tag);
  const fluentIn = languageOf(options.fluentIn);
  const given = { fluentIn, countries, approvalRate, contentWarning, project };
  const possible: readonly string[] = marketplace?.recruitsBy ?? [];
  const impossible = Object.entries(given).filter(([name]) => !possible.includes(name));
  refuseOptions(Object.fromEntries(impossible), `${title} cannot recruit in this way`);
  const wanted = {
    ...given,
    fluentIn: languageOf(options.fluentIn ?? questionnaire.language ?? DEFAULT_LANGUAGE),
    approvalRate: approvalRate ?? DEFAULT_APPROVAL_RATE,
  };
  return Object.fromEntries(Object.entries(wanted).filter(([name]) => possible.includes(name)));
}
