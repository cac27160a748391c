import { invalid } from '@dialometer/core/error';
import { type Localised, pageText, translation } from '@dialometer/core/page-texts';
import type { Answer, Option, Question } from '@dialometer/core/questionnaire';
import { seededRandom } from '@dialometer/core/random';

/** One dialog of a HIT. */
export interface Item {
  readonly dialogId: number;
  readonly position: number;
  readonly attentionCheck: boolean;
}

/** One question about one dialog. Its name tells only where it stands in the form. */
export type Field<Asked extends Question = Question> =
  | { readonly name: string; readonly question: Asked; readonly instructed?: undefined }
  | { readonly name: string; readonly question: Question; readonly instructed: Answer };

/** The same item always gives the same fields, so nothing about the form has to be stored. */
export function fieldsOf<Asked extends Question>(
  questions: readonly Asked[],
  { dialogId, position, attentionCheck }: Item,
  localised: Localised = {},
): Field<Asked>[] {
  const nameAt = (index: number) => `d${position + 1}q${index + 1}`;
  if (!attentionCheck) return questions.map((question, at) => ({ name: nameAt(at), question }));

  const random = seededRandom(dialogId);
  const options = usualOptions(questions, localised);
  const { value, label } = random.pick(options);
  const prompt = pageText(localised, 'attentionCheck', { label });
  const check = { id: 'check', type: 'ordinal', prompt, options } as const;
  return questions
    .map((question): Unnamed<Field<Asked>> => ({ question }))
    .toSpliced(1 + random.below(questions.length), 0, { question: check, instructed: value })
    .map((field, at) => ({ ...field, name: nameAt(at) }));
}

type Unnamed<Named> = Named extends unknown ? Omit<Named, 'name'> : never;

const AGREEMENT = ['stronglyDisagree', 'disagree', 'neither', 'agree', 'stronglyAgree'] as const;

/** A check looks like the questions around it. */
function usualOptions(questions: readonly Question[], localised: Localised): Option<number>[] {
  return (
    questions.find((question) => question.type === 'ordinal')?.options ??
    AGREEMENT.map((name, index) => ({ value: index + 1, label: pageText(localised, name) }))
  );
}

/** A check in English would fail honest raters who do not read it, and cost them their pay. */
export function requireTranslatedCheck(localised: Localised): void {
  if (translation(localised, 'attentionCheck')) return;
  throw invalid(
    `The attention check has no wording in the language "${localised.language}"`,
    'Give it in the questionnaire as texts.attentionCheck, with {label} for the option to choose.',
  );
}
