import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hitStatus } from '@dialometer/pipeline/batches/status';
import { topUpHits } from '@dialometer/pipeline/batches/top-up';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { publishHits } from '@dialometer/pipeline/publishing/publish';
import { recordPostedWork } from '@dialometer/pipeline/rating/posted-work';
import { previewHit } from '@dialometer/pipeline/rating/preview-hit';
import { advanceBatch } from '@dialometer/pipeline/rounds/advance';
import { scoreSystems } from '@dialometer/pipeline/scores/score-systems';
import { validateLabels } from '@dialometer/pipeline/validation/validate-labels';
import { playRaters } from '@dialometer/sandbox/simulated-crowd';
import { batchById } from '@dialometer/store/batches/batches';
import { progressOfHits } from '@dialometer/store/batches/hits';
import { roundsOf } from '@dialometer/store/batches/rounds';
import { questionnaireByRowId } from '@dialometer/store/questionnaires';
import { createApp } from '@dialometer/web/server/app';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { hasQuestions, Rater } from './support/rater.ts';
import { everyItem, only, ratedItems, replayedTasks } from './support/replayed-tasks.ts';
import { databaseKinds, type TestWorkspace, testWorkspace } from './support/workspace.ts';

describe.each(databaseKinds)('on the %s database', (kind) => {
  let workspace: TestWorkspace;
  let newRater: () => Rater;
  beforeAll(async () => {
    workspace = await testWorkspace(kind);
    const app = createApp(workspace, {});
    newRater = () => new Rater((url, init) => app.request(url, init));
  });
  afterAll(() => workspace.close());

  async function publish(corpus: string, dialogs, options) {
    await importDialogs(workspace, { corpus, dialogs });
    return publishHits(workspace, { corpus, raters: 1, ...options });
  }

  it.each([
    ['turns', only('relevant'), ['v1', 'v2'], 24],
    ['pairs', only('better'), ['v1', 'v2', 'v3'], 12],
    ['both', everyItem, ['v1', 'v2', 'v3'], 6 + 18 + 36],
  ])(
    'racing raters leave exactly 3 ratings on each item: %s',
    async (corpus, questionnaire, systems, items) => {
      const dialogs = replayedTasks(6, systems);
      const { link } = await publish(corpus, dialogs, {
        questionnaire,
        sample: dialogs.length,
        raters: 3,
        dialogsPerHit: 2,
      });
      await Promise.all(
        Array.from({ length: 24 }, newRater).map(async (rater) => {
          for (
            let page = await rater.start(link);
            hasQuestions(page);
            page = await rater.start(link)
          ) {
            await rater.finish(page);
          }
        }),
      );
      const rated = await ratedItems(workspace, corpus);
      expect(rated.map(({ ratings, raters }) => [ratings, raters])).toEqual(
        Array(items).fill([3, 3]),
      );
      for (const { dialog, other } of rated.filter(({ other }) => other)) {
        const [a, b] = [dialog.split('-'), other.split('-')];
        expect([a[0] === b[0], a[1] === b[1]]).toEqual([false, true]);
      }
    },
  );

  it('sets a baseline against each new version, blind and in both orders, for the same rater', async () => {
    const rater = newRater();
    const options = { questionnaire: only('better'), sample: 40, dialogsPerHit: 20 };
    const first = await publish('weeks', replayedTasks(20), options);
    const page = await rater.start(first.link);
    expect(page.html).not.toMatch(/v[12]\b(?![^<]*")/);
    await rater.finish(page);
    const second = await publish('weeks', replayedTasks(20, ['v1', 'v2', 'v3']), {
      ...options,
      systems: ['v2', 'v3'],
    });
    await rater.finish(await rater.start(second.link));
    const orders = (await ratedItems(workspace, 'weeks')).map(
      ({ dialog, other }) => `${dialog.slice(0, 2)} ${other.slice(0, 2)}`,
    );
    expect(orders).toHaveLength(40);
    expect(new Set(orders)).toEqual(new Set(['v1 v2', 'v2 v1', 'v2 v3', 'v3 v2']));
  });

  it('refuses to publish a preference without pairs', async () => {
    const dialogs = replayedTasks(3).map((dialog) => ({ ...dialog, task: dialog.id }));
    const attempt = (options) => publish('apart', dialogs, options);
    await expect(attempt({ questionnaire: only('better'), sample: 6 })).rejects.toThrow(
      'same task',
    );
    await expect(attempt({ questionnaire: everyItem, sample: 6 })).rejects.toThrow('no partner');
    await expect(attempt({ questionnaire: only('better'), daily: 5 })).rejects.toThrow('trend');
  });

  it('buys no more ratings for a dialog that has no reply', async () => {
    const [silent, ...others] = replayedTasks(2);
    const dialogs = [{ ...silent, turns: silent.turns.slice(0, 1) }, ...others];
    const { batch, link } = await publish('silent', dialogs, {
      questionnaire: only('relevant'),
      sample: 4,
    });
    const rater = newRater();
    await rater.finish(await rater.start(link));
    expect(await ratedItems(workspace, 'silent')).toHaveLength(6);
    expect((await topUpHits(workspace, { batch, dryRun: true })).places).toBe(0);
    expect(JSON.stringify(await hitStatus(workspace, { batch }))).toContain('"complete":4');
  });

  it('excludes a one-page form that lacks the answer to a reply of side B', async () => {
    const { batch } = await publish('posted', replayedTasks(1), {
      questionnaire: everyItem,
      sample: 2,
      raters: 2,
    });
    const [{ id: hitId }] = await progressOfHits(workspace.db, batch);
    const questionnaire = await questionnaireByRowId(
      workspace.db,
      (await batchById(workspace.db, batch)).questionnaireId,
    );
    const whole = {
      d1q1: 'tie',
      d1q2: '0',
      d1q2b: '4',
      d1q3r1: '1',
      d1q3r2: '1',
      d1q3br1: '0',
      d1q3br2: '0',
    };
    for (const [key, fields] of Object.entries({
      whole,
      short: { ...whole, d1q3br2: undefined },
    })) {
      const rater = { platform: 'mturk', externalId: key };
      await recordPostedWork(workspace.db, {
        hitId,
        key,
        rater,
        questionnaire,
        fields,
        workSeconds: 90,
        submittedAt: new Date(),
      });
    }
    const { ratings, rules } = await validateLabels(workspace, { corpus: 'posted' });
    expect([ratings.used, rules]).toEqual([7, [{ rule: 'incompleteForm', ratings: 6, raters: 1 }]]);
  });

  it('previews a pair, and allows time for both dialogs', async () => {
    const long = replayedTasks(1).map((dialog) => ({
      ...dialog,
      turns: [{ speaker: 'system', text: 'words '.repeat(550) }],
    }));
    const options = { corpus: 'timed', questionnaire: only('better'), sample: 2 };
    const { batch } = await publish('timed', long, options);
    expect((await batchById(workspace.db, batch)).estimatedSeconds).toBe(7 * 60);
    const out = join(workspace.directory, 'pair.html');
    const { dialogs } = await previewHit(workspace, {
      ...options,
      sample: undefined,
      dialogs: ['v1-1', 'v2-1'],
      out,
    });
    expect(dialogs).toHaveLength(2);
    expect(readFileSync(out, 'utf8')).toContain('Conversation B');
  });

  it('stops a batch of pairs once the preference is clear', async () => {
    const check = { candidate: 'v2', baseline: 'v1' };
    const { batch } = await publish('decided', replayedTasks(100), {
      questionnaire: only('better'),
      untilDecided: true,
      sample: 200,
      ...check,
    });
    const trueRating = ({ system }) => (system === 'v2' ? 0.7 : 0.4);
    for (let seed = 1; !(await roundsOf(workspace.db, batch)).at(-1).final; seed++) {
      await playRaters(workspace, { batch, trueRating, seed, carelessShare: 0 });
      await advanceBatch(workspace, await batchById(workspace.db, batch), {});
    }
    expect((await roundsOf(workspace.db, batch)).at(-1).verdict).toBe('better');
    const { release, preferences } = await scoreSystems(workspace, { corpus: 'decided', ...check });
    expect(release.outcome).toBe('pass');
    expect(preferences.comparisons).toBeLessThan(60);
  });
});
