import { groupBy } from '@dialometer/core/collections';
import { DialometerError } from '@dialometer/core/error';
import { requireField } from './fields.ts';
import type { CorpusPart } from './gauge.ts';
import type { Scored, Scorer } from './scorer.ts';
import type { StratifiedGroup } from './strata.ts';
import type { SliceScore } from './system-scores.ts';

const MOST_VALUES = 200;

const byName = new Intl.Collator('en', { numeric: true }).compare;

/** Splits a part by a key and scores the pieces, in order of their keys and with null last. */
export function scoredBy<Key extends string | null>(
  scorer: Scorer,
  part: CorpusPart,
  keyOf: (group: StratifiedGroup) => Key,
): Map<Key, Scored> {
  const pieces = [...groupBy(part, keyOf)].sort(([a], [b]) =>
    a === null || b === null ? Number(a === null) - Number(b === null) : byName(a, b),
  );
  const scored = scorer(pieces.map(([, groups]) => groups));
  return new Map(pieces.map(([key], index) => [key, scored[index] as Scored]));
}

/** For each value of each field: all systems together and then, if there are several, each one. */
export function slicesOf(
  scorer: Scorer,
  corpus: CorpusPart,
  fields: readonly string[],
): SliceScore[] {
  const severalSystems = corpus.some(({ system }) => system !== corpus[0]?.system);
  return fields.flatMap((field, index) => {
    const valueIn = ({ slices }: StratifiedGroup) => slices[index] ?? null;
    const groups = groupBy(corpus, valueIn);
    checkValues(field, [...groups.keys()]);
    return [...scoredBy(scorer, corpus, valueIn)].flatMap(([value, together]) => {
      const part = severalSystems ? (groups.get(value) as CorpusPart) : [];
      const systems = [
        [null, together] as const,
        ...scoredBy(scorer, part, ({ system }) => system),
      ];
      return systems.map(([system, { score }]) => ({ field, value, system, ...score }));
    });
  });
}

function checkValues(field: string, values: readonly (string | null)[]): void {
  requireField(field, values);
  if (values.length > MOST_VALUES) {
    throw new DialometerError('refused', `Field "${field}" has more than ${MOST_VALUES} values`, {
      remedy: 'Slice by a field with fewer values: each slice needs rated dialogs of its own.',
    });
  }
}
