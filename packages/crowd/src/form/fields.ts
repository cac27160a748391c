import { invalid } from '@dialometer/core/error';
import { type Localised, pageText, translation } from '@dialometer/core/page-texts';
import {
  type Answer,
  type Option,
  onlyCompares,
  type Question,
  subjectOf,
} from '@dialometer/core/questionnaire';
import { seededRandom } from '@dialometer/core/random';

/** One step of a HIT: a dialog, or two side by side. */
export interface Item {
  readonly dialogId: number;
  readonly otherDialogId?: number | null | undefined;
  readonly position: number;
  readonly attentionCheck: boolean;
  /** The turns that are replies, in the first dialog and in the other. */
  readonly replies?: readonly number[] | undefined;
  readonly otherReplies?: readonly number[] | undefined;
}

export type Side = 'a' | 'b';

/** Which part of its step a field is about. Its name tells only where it stands in the form. */
interface Placed {
  readonly name: string;
  /** In a pair, where it is about one of the two. */
  readonly side?: Side | undefined;
  readonly turn?: number;
  /** The turns that a pointer can name. */
  readonly replies?: readonly number[];
}

export type Field<Asked extends Question = Question> = Placed &
  (
    | { readonly question: Asked; readonly instructed?: undefined }
    | { readonly question: Question; readonly instructed: Answer }
  );

/** The same item always gives the same fields, so nothing about the form has to be stored. */
export function fieldsOf<Asked extends Question>(
  questions: readonly Asked[],
  item: Item,
  localised: Localised = {},
): Field<Asked>[] {
  const isPair = item.otherDialogId != null;
  const isShared = ({ type }: Question) => type === 'preference' || onlyCompares(questions);
  return withCheck(questions, item, localised).flatMap((asked, at): Field<Asked>[] => {
    const field = { ...asked, name: `d${item.position + 1}q${at + 1}` };
    if (asked.instructed !== undefined) return [field];
    if (isShared(asked.question)) return isPair ? [field] : [];
    if (!isPair) return ofDialog<Asked>(field, item.replies);
    return [
      ...ofDialog<Asked>({ ...field, side: 'a' }, item.replies),
      ...ofDialog<Asked>({ ...field, side: 'b', name: `${field.name}b` }, item.otherReplies),
    ];
  });
}

function ofDialog<Asked extends Question>(field: Field<Asked>, replies: readonly number[] = []) {
  if (field.question.type === 'pointer') return [{ ...field, replies }];
  if (subjectOf(field.question) === 'dialog') return [field];
  return replies.map((turn, at) => ({ ...field, turn, name: `${field.name}r${at + 1}` }));
}

function withCheck<Asked extends Question>(
  questions: readonly Asked[],
  { dialogId, attentionCheck }: Item,
  localised: Localised,
) {
  const asked = questions.map((question): Unnamed<Field<Asked>> => ({ question }));
  if (!attentionCheck) return asked;
  const random = seededRandom(dialogId);
  const options = usualOptions(questions, localised);
  const { value, label } = random.pick(options);
  const prompt = pageText(localised, 'attentionCheck', { label });
  const check = { id: 'check', type: 'ordinal', prompt, options } as const;
  return asked.toSpliced(1 + random.below(questions.length), 0, {
    question: check,
    instructed: value,
  });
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
