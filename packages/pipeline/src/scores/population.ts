import { groupBy, sumOf } from '@dialometer/core/collections';
import { KeyNumbers } from '@dialometer/stats/estimates/key-numbers';
import type { Observation, Rating } from '@dialometer/stats/estimates/observation';
import type { DrawnDialog } from '@dialometer/store/draws/reach';
import type { DialogColumns, PredictionColumns } from '@dialometer/store/scores/scoring-data';
import type { DialogRating } from './items.ts';

/** The dialogs that scores are about, column by column. */
export interface Population extends DialogColumns {
  /** Some keys of the dialogs' `meta`, with each dialog's value. */
  readonly meta: ReadonlyMap<string, readonly (string | null)[]>;
  readonly weights: readonly number[] | undefined;
}

/** What is known of those dialogs on one question. */
export interface Answers {
  readonly ratings: readonly DialogRating[];
  readonly predictions: PredictionColumns;
  readonly drawn: readonly DrawnDialog[];
}

interface OwnRating extends Rating {
  /** In a preference that had this dialog first, the other one. */
  readonly against?: number | null;
}

export interface ScoredDialog extends Observation {
  readonly ratings: readonly OwnRating[];
  readonly id: number;
  /** In the population's columns. */
  readonly index: number;
  readonly pGood: number | undefined;
  readonly predictedRating: number | undefined;
  readonly draw: DrawnDialog | undefined;
  /** Its only ratings were asked for by choice. */
  readonly isPicked: boolean;
  drawnBy: DrawnDialog['drawnBy'];
  expansion: number;
  /**
   * Whether the sample speaks for it. If not, it is `later` where it came after the sample of its
   * system, and `missed` where there is none, or one that is not random.
   */
  reach: 'sampled' | 'later' | 'missed';
}

export function isRated({ ratings, isLost }: ScoredDialog): boolean {
  return ratings.length > 0 && !isLost;
}

/** A value that so many dialogs share is a placeholder or a broad kind, and not one user or task. */
export const LARGEST_CLUSTER = 1 / 3;

/** Numbers the values that several dialogs share, each by the place of its first dialog. */
function clustersOf(values: readonly (string | null)[]): (number | undefined)[] {
  const firsts = new Map<string, number>();
  const sizes = new Int32Array(values.length);
  const clusters = values.map((value, index) => {
    if (!value) return undefined;
    const first = firsts.get(value) ?? index;
    if (first === index) firsts.set(value, index);
    sizes[first] = (sizes[first] as number) + 1;
    return first;
  });
  const isShared = (size: number) => size > 1 && size <= LARGEST_CLUSTER * values.length;
  return clusters.map((first) =>
    first !== undefined && isShared(sizes[first] as number) ? first : undefined,
  );
}

/** Joins the population with the answers to any question. Dialogs that weigh nothing are left out. */
export function dialogsOf(population: Population): (answers: Answers) => ScoredDialog[] {
  const { ids, systems, weights } = population;
  const [users, tasks] = [clustersOf(population.users), clustersOf(population.tasks)];
  return ({ ratings, predictions, drawn }) => {
    const ratingsOf = groupBy(ratings, ({ dialogId }) => dialogId);
    const drawOf = new Map(drawn.map((dialog) => [dialog.dialogId, dialog]));
    const predicted = new KeyNumbers(predictions.ids.length);
    for (const id of predictions.ids) predicted.add(id);
    const dialogs = ids.map((id, index): ScoredDialog => {
      const at = predicted.numberOf(id);
      const own = ratingsOf.get(id);
      const draw = drawOf.get(id);
      const answered = own ? countedRatings(own, users[index] !== undefined) : UNRATED;
      return {
        id,
        index,
        system: systems[index] as string,
        user: users[index],
        task: tasks[index],
        weight: (weights?.[index] ?? 1) * answered.turns,
        pGood: at < 0 ? undefined : predictions.pGood[at],
        predictedRating: at < 0 ? undefined : predictions.ratings[at],
        ratings: answered.ratings,
        otherRatings: answered.otherRatings,
        isLost: answered.isLost,
        isPicked: answered.isPicked,
        draw,
        drawnBy: draw?.drawnBy ?? null,
        expansion: 0,
        reach: 'missed',
      };
    });
    return weights ? dialogs.filter(({ weight }) => weight > 0) : dialogs;
  };
}

const UNRATED = { ratings: [], otherRatings: [], isLost: false, isPicked: false, turns: 1 };

/** A dialog's value comes from the first of these kinds that it has. */
const PRECEDENCE = ['known', 'used', 'picked', 'excluded'] as const;

function countedRatings(ratings: readonly DialogRating[], hasUser: boolean) {
  const first = PRECEDENCE.find((kind) => ratings.some((rating) => rating.kind === kind));
  const asRating = ({ rater, isUser, value, weight, otherDialogId }: DialogRating): OwnRating => ({
    // How harsh users are on their own dialogs is part of how users differ.
    rater: rater === null || (isUser && hasUser) ? undefined : rater,
    value,
    weight,
    against: otherDialogId,
  });
  const counted = ratings.filter(({ kind }) => kind === first).map(asRating);
  const others = ratings.filter(({ kind }) => kind !== first && kind !== 'excluded');
  return {
    ratings: counted,
    // On a question about turns, a dialog weighs as much as its rated turns.
    turns: sumOf(counted, ({ weight = 0 }) => weight) || 1,
    otherRatings: others.map(asRating),
    isLost: first === 'excluded',
    isPicked: first === 'picked' || (first === 'known' && others.length === 0),
  };
}
