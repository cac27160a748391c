import { counted, listed, quoted } from '@dialometer/core/phrases';
import type { Basis, SystemScore, SystemScores } from './system-scores.ts';

const MOST_NAMES = 5;

const REASONS: Partial<Record<Basis, string>> = {
  partial: 'Some dialogs arrived after the last random draw, so there is no interval for',
  model: "Without a human label from a random draw, there is only the model's guess for",
  none: 'Without a human label from a random draw, there is no score for',
};

/** What a reader must know about the scores. */
export function* notesOn(scores: Omit<SystemScores, 'notes'>): Generator<string> {
  const { question, scale, systems, overall } = scores;
  if (!scale) {
    yield `The answers to "${question}" are not numbers, so it has no scores.`;
    return;
  }
  if (scale.threshold === undefined) {
    yield `Question "${question}" has no goodFrom, so it has a mean rating and no good share.`;
  }
  for (const [basis, reason] of Object.entries(REASONS)) {
    const lacking = systems.filter((score) => score.basis === basis);
    if (lacking.length > 0) yield `${reason} ${some(lacking)}. ${remedyFor(lacking)}`;
  }
  if (overall.basis === 'census') return;
  if (scores.assumedRandom) {
    yield 'Imported ratings are assumed to be a random sample within each system. If they were hand-picked, the intervals do not hold.';
  }
  if (overall.basis === 'sample' && systems.some(({ basis }) => basis in REASONS)) {
    yield 'Figures for all systems together assume that the sample missed some of them by chance.';
  }
  if (overall.rated > overall.sampled) {
    yield `The scores leave out ${counted(overall.rated - overall.sampled, 'rated dialog')} that no random draw took. Such labels only train the model.`;
  }
  if (!scores.usesModel && overall.sampled > 0) {
    yield 'The scores rest on human labels alone. A model from ssl:autolabel narrows the intervals.';
  }
}

/** Nobody should pay for another batch while the dialogs of the last one are still to come. */
function remedyFor(systems: readonly SystemScore[]): string {
  return systems.some(({ waiting, sampled }) => waiting > 0 && sampled === 0)
    ? 'Drawn dialogs count once they have ratings and labels:validate has checked them.'
    : 'A random batch from hits:publish gives a score with an interval.';
}

function some(systems: readonly SystemScore[]): string {
  const shown = systems.slice(0, MOST_NAMES).map(({ system }) => quoted(system));
  const rest = systems.length - shown.length;
  return listed(rest > 0 ? [...shown, counted(rest, 'other system')] : shown);
}
