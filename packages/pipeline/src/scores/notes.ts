import { counted, listed } from '@dialometer/core/phrases';
import type { Basis, SystemScores } from './system-scores.ts';

const MOST_NAMES = 5;

const REASONS: Partial<Record<Basis, string>> = {
  partial: 'Some dialogs arrived after the last random draw, so there is no interval for',
  model: "With no randomly drawn dialog rated, there is only the model's guess for",
  none: 'With no randomly drawn dialog rated, there is no score for',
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
    const names = systems.filter((score) => score.basis === basis).map(({ system }) => system);
    if (names.length > 0)
      yield `${reason} ${some(names)}. A random batch from hits:publish gives one.`;
  }
  if (overall.basis === 'census') return;
  if (scores.assumedRandom) {
    yield 'Imported ratings are assumed to be a random sample within each system. If they were hand-picked, the intervals do not hold.';
  }
  if (overall.rated > overall.sampled) {
    yield `The scores leave out ${counted(overall.rated - overall.sampled, 'rated dialog')} that no random draw took. Such labels only train the model.`;
  }
  if (!scores.usesModel && overall.sampled > 0) {
    yield 'The scores rest on human labels alone. A model from ssl:autolabel narrows the intervals.';
  }
}

function some(names: readonly string[]): string {
  const shown = names.slice(0, MOST_NAMES).map((name) => `"${name}"`);
  const rest = names.length - shown.length;
  return listed(rest > 0 ? [...shown, counted(rest, 'other system')] : shown);
}
