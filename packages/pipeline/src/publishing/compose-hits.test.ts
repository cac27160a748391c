import { seededRandom } from '@dialometer/core/random';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { composeHits } from './compose-hits.ts';

const between = (min: number, max: number) => fc.integer({ min, max });

it('deals every dialog once into even HITs, each with its gold dialogs and checks', () => {
  const mixes = fc.record({
    dialogsPerHit: between(1, 9),
    gold: between(0, 3),
    checks: between(0, 3),
  });
  const property = fc.property(between(1, 60), mixes, (count, mix) => {
    const dialogIds = Array.from({ length: count }, (_, index) => index);
    const hits = composeHits(
      dialogIds.map((id) => [id]),
      [-1, -2, -3],
      mix,
      seededRandom(count),
    );
    const rated = hits.map((hit) => hit.filter(({ gold }) => !gold));
    const sizes = rated.map(({ length }) => length);
    expect(
      rated
        .flat()
        .map(({ dialogId }) => dialogId)
        .sort((a, b) => a - b),
    ).toEqual(dialogIds);
    expect(Math.max(...sizes)).toBeLessThanOrEqual(mix.dialogsPerHit);
    expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(1);
    for (const hit of hits) {
      const gold = hit.filter(({ gold }) => gold).map(({ dialogId }) => dialogId);
      const checks = hit.filter(({ attentionCheck }) => attentionCheck);
      expect(new Set(gold).size).toBe(mix.gold);
      expect(checks).toHaveLength(Math.min(mix.checks, hit.length));
    }
  });
  fc.assert(property, { seed: 1 });
});

it('keeps the dialogs of one task in one HIT', () => {
  const sets = [[1, 2], [3], [4, 5], [6, 7], [8, 9, 10], [11]];
  const hits = composeHits(sets, [], { dialogsPerHit: 4, gold: 0, checks: 0 }, seededRandom(1));
  const ids = hits.map((hit) => hit.map(({ dialogId }) => dialogId));
  expect(ids.map(({ length }) => length).sort()).toEqual([3, 4, 4]);
  for (const set of sets) expect(ids).toContainEqual(expect.arrayContaining(set));
});
