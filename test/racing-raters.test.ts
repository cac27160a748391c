import { once } from 'node:events';
import { seededRandom } from '@dialometer/core/random';
import { leaseOverview } from '@dialometer/store/rating/lease-overview';
import { describe, expect, it, onTestFinished } from 'vitest';
import { cliJson, startCli } from './support/cli.ts';
import { directBatch, numberedDialogs, ratingCounts } from './support/direct-batch.ts';
import { hasQuestions, Rater } from './support/rater.ts';
import { databaseKinds, type TestWorkspace, testWorkspace } from './support/workspace.ts';

const K = 3;
const RACES = { embedded: { raters: 40, servers: 1 }, server: { raters: 200, servers: 2 } };

/** Starts `serve` until the test ends, and returns its port. */
async function serve(workspace: TestWorkspace): Promise<string> {
  const child = startCli(workspace, ['serve', '--port', '0', '--json']);
  onTestFinished(async () => {
    child.kill();
    expect(await once(child, 'exit')).toEqual([0, null]);
  });
  const [output] = await once(child.stdout, 'data');
  return new URL(JSON.parse(output).url).port;
}

describe.each(databaseKinds)('on the %s database', (kind) => {
  const { raters, servers } = RACES[kind];

  it(`${raters} racing raters, some dropping out, leave ${K} ratings on each dialog`, async () => {
    const workspace = await testWorkspace(kind);
    onTestFinished(() => workspace.close());
    const dialogs = numberedDialogs(raters / 2);
    const { batch, link } = await directBatch(workspace, 'race', dialogs, {
      raters: K,
      dialogsPerHit: 2,
    });
    const ports = await Promise.all(Array.from({ length: servers }, () => serve(workspace)));

    const random = seededRandom(1);
    // Each request goes to either server, as behind a load balancer.
    const balanced = async (address: string, init: RequestInit) => {
      const url = Object.assign(new URL(address), { port: random.pick(ports) });
      const response = await fetch(url, init);
      expect([200, 303, 409]).toContain(response.status);
      return response;
    };

    // A third of those who get a place stall with one dialog to go. Half of them never come back.
    const gone = new Set<Rater>();
    let placed = 0;
    const crowd = Array.from({ length: raters }, () => new Rater(balanced));
    const otherCommands = kind === 'embedded' && [
      cliJson(workspace, ['hits:status']),
      cliJson(workspace, [
        'corpus:import',
        workspace.write('more.jsonl', MORE),
        '--corpus',
        'more',
      ]),
    ];
    const begun = await Promise.all(
      crowd.map(async (rater) => {
        const first = await rater.start(link);
        if (!hasQuestions(first)) return first;
        if (++placed % 6 === 0) gone.add(rater);
        return placed % 3 === 0 ? rater.send(first) : rater.finish(first);
      }),
    );
    const stalled = begun.filter(hasQuestions).length;
    expect(stalled).toBe(raters / 4);
    expect((await leaseOverview(workspace.db, batch)).working).toBe(stalled);

    // Their time runs out, and the others race them for those places.
    await workspace.db
      .updateTable('leases')
      .set({ expiresAt: new Date(0) as never })
      .execute();
    await Promise.all([
      ...(otherCommands || []),
      ...crowd.map(async (rater, index) => {
        if (gone.has(rater)) return;
        await rater.finish(hasQuestions(begun[index]!) ? begun[index]! : await rater.start(link));
      }),
    ]);

    expect(await ratingCounts(workspace, 'race')).toEqual(
      dialogs.map(({ id }) => ({ dialog: id, ratings: K, raters: K })),
    );
    const { working, overdue, displaced } = await leaseOverview(workspace.db, batch);
    expect([working, overdue]).toEqual([0, 0]);
    expect(displaced.length).toBeGreaterThanOrEqual(gone.size);
  });
});

const MORE = numberedDialogs(500)
  .map((dialog) => JSON.stringify(dialog))
  .join('\n');
