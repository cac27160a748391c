// Tells raters whose answers depend on the dialog from raters whose answers do not, by which
// account gives their answers the higher probability. An attentive rater has a mix of answers of
// their own, tilted towards what each dialog's other raters said. Where the crowd agrees on
// nothing, or nearly all dialogs deserve one answer, there is no tilt to miss and nobody is blamed.

import type { Id, RatingTable } from '../agreement/rating-table.ts';
import { Witnesses } from './witnesses.ts';

/** One question's ratings. */
export interface Panel<Rater extends Id> {
  readonly table: RatingTable<Id, Rater>;
  /** For each rating, 1 if others may be judged by it and otherwise 0. */
  readonly trusted: Uint8Array;
}

/** The first two accounts are of honest raters; the shares are those within each pair. */
const ACCOUNTS = [
  { name: 'attentive', share: 0.95 },
  { name: 'half attentive', share: 0.05 },
  { name: 'own habit', share: 0.5 },
  { name: 'dice', share: 0.5 },
];

const ROUNDS = 10;
const SHARE_AT_START = 0.25;
const LARGEST_SHARE = 0.4;

/** For each known rater, the probability that their answers tell nothing about the dialogs. */
export function chanceOfNoSignal<Rater extends Id>(
  panels: readonly Panel<Rater>[],
): Map<Rater, number> {
  const questions = panels.map(({ table, trusted }) => ({
    raters: table.raters,
    witnesses: new Witnesses(table, trusted),
  }));
  const chances = new Map<Rater, number>();
  let share = SHARE_AT_START;
  for (let round = 0; round < ROUNDS; round++) {
    const evidence = new Map<Rater, Evidence>();
    for (const { raters, witnesses } of questions) {
      const honesty = [...raters.map((rater) => 1 - (chances.get(rater) ?? share)), 1 - share];
      const logs = logLikelihoods(witnesses, honesty);
      raters.forEach((rater, index) => {
        const sums = evidence.get(rater) ?? { questions: 0, logs: ACCOUNTS.map(() => 0) };
        sums.questions++;
        for (let at = 0; at < ACCOUNTS.length; at++)
          sums.logs[at]! += logs[index * ACCOUNTS.length + at]!;
        evidence.set(rater, sums);
      });
    }
    let total = 0;
    for (const [rater, sums] of evidence) {
      chances.set(rater, weigh(sums, share));
      total += chances.get(rater)!;
    }
    share = Math.min(LARGEST_SHARE, (total + 1) / (chances.size + 1 / SHARE_AT_START));
  }
  return chances;
}

interface Evidence {
  questions: number;
  /** The log likelihood under each account. */
  readonly logs: number[];
}

function logLikelihoods(witnesses: Witnesses, honesty: readonly number[]): Float64Array {
  const logs = new Float64Array(honesty.length * ACCOUNTS.length);
  const dice = -Math.log(witnesses.bins);
  witnesses.hear(honesty, (rater, attentive, habitual) => {
    const first = rater * ACCOUNTS.length;
    logs[first]! += Math.log(attentive);
    logs[first + 1]! += Math.log((attentive + habitual) / 2);
    logs[first + 2]! += Math.log(habitual);
    logs[first + 3]! += dice;
  });
  return logs;
}

function weigh({ questions, logs }: Evidence, shareWithoutSignal: number): number {
  const best = Math.max(...logs);
  // A rater who misreads a dialog gets all its questions wrong, so they count as fewer.
  const [attentive, half, habit, dice] = logs.map(
    (log, at) => ACCOUNTS[at]!.share * Math.exp((log - best) / Math.sqrt(questions)),
  );
  const without = shareWithoutSignal * (habit! + dice!);
  return without / (without + (1 - shareWithoutSignal) * (attentive! + half!));
}
