// Which end of a scale its wording calls good. Only words of judgement count: "agree", "yes" and
// "always" can be either end, depending on what was asked.

import type { ScaledQuestion } from './questionnaire.ts';
import type { Scale } from './scale.ts';

const words = (list: string) => new RegExp(`(?<!\\p{L})(${list})(?!\\p{L})`, 'iu');
const PRAISE = words(
  'best|excellent|outstanding|perfect|great|good|satisfied|helpful|gut|ausgezeichnet|zufrieden|bon|bien|satisfait|buen[oa]|excelente|satisfecho',
);
const BLAME = words(
  'worst|terrible|awful|bad|poor|useless|unacceptable|(dis|un)satisfied|unhelpful|schlecht|mangelhaft|ungenügend|unzufrieden|mauvais|insatisfait|mal[oa]?|pésim[oa]|insatisfecho',
);
const NEGATION = words('not|no|never|nicht|pas|nada');
/** A value and its meaning, as in "1 = best" or "5 means useless". */
const LEGEND = /(-?\d+)\s*(?:[=:(]|is |means |being )([^\d,;.)]+)/g;

/** 1 for praise, -1 for blame, and 0 for neither or both. */
function polarity(label: string): number {
  const plain = Number(PRAISE.test(label)) - Number(BLAME.test(label));
  return NEGATION.test(label) ? -plain : plain;
}

/** An option's label, or else what the prompt says of the value, as in "1 = best". */
function polarityOf(question: ScaledQuestion, value: number): number {
  const options =
    question.type === 'interval'
      ? [
          { value: question.min, label: question.minLabel },
          { value: question.max, label: question.maxLabel },
        ]
      : question.options;
  const label = options.find((option) => option.value === value)?.label ?? '';
  const legend = [...question.prompt.matchAll(LEGEND)];
  const [, , meaning = ''] = legend.find(([, number]) => Number(number) === value) ?? [];
  return polarity(label) || polarity(meaning);
}

/** Whether the wording praises the end that counts as bad, and blames the one that counts as good. */
export function runsAgainstWording(question: ScaledQuestion, scale: Scale): boolean {
  const [best, worst] = scale.lowerIsBetter ? [scale.min, scale.max] : [scale.max, scale.min];
  return polarityOf(question, best) < 0 && polarityOf(question, worst) > 0;
}
