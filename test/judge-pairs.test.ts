import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { removeDialogs } from '@dialometer/pipeline/import/remove-dialogs';
import { runJudge } from '@dialometer/pipeline/judging/run-judge';
import { scoreSystems } from '@dialometer/pipeline/scores/score-systems';
import { startJudge } from '@dialometer/sandbox/judge/stand-in';
import { sql } from 'kysely';
import { expect, it, onTestFinished } from 'vitest';
import { everyItem, only, replayedTasks } from './support/replayed-tasks.ts';
import { databaseKinds, testWorkspace } from './support/workspace.ts';

/** It prefers v2's reply, and otherwise whatever comes first. */
const judge = (transcript: string) => () =>
  JSON.stringify(JSON.parse(transcript).b).includes('on its way') ? 'b' : 'a';

it.each(databaseKinds)(
  'a judge compares pairs in both orders, on the %s database',
  async (kind) => {
    const [workspace, standIn] = [await testWorkspace(kind), await startJudge({ judge })];
    onTestFinished(async () => {
      await standIn.close();
      await workspace.close();
    });
    const { endpoint, environment } = standIn;
    const ask = (questionnaire = everyItem) =>
      runJudge(workspace, { endpoint, environment, model: 'm', questionnaire, yes: true });
    await importDialogs(workspace, {
      dialogs: replayedTasks(10, ['v1', 'v2', 'v3']).filter(({ system }) => system !== 'v2'),
    });
    await expect(ask(only('relevant'))).rejects.toThrow('does not answer "relevant"');

    const first = await ask();
    expect(first.judged).toBe(20);
    expect(first.preferences).toMatchObject([{ pairs: 10, consistent: 0, firstSideWins: 1 }]);
    expect(first.preferences[0].systems[0].winRate.estimate).toBe(0.5);
    expect(workspace.warnings.join()).toContain('does not answer "slip" or "relevant"');

    await importDialogs(workspace, { dialogs: replayedTasks(10) });
    const ratings = ['a', 'a', 'b'].map((value, at) => ({
      dialogId: `v2-${at + 1}`,
      otherDialogId: `v1-${at + 1}`,
      question: 'better',
      value,
    }));
    await importRatings(workspace, { ratings });
    const second = await ask();
    expect([second.judged, standIn.billed.length]).toEqual([40, 60]);
    expect(second.preferences[0]).toMatchObject({ pairs: 30, agreement: { same: 2, pairs: 3 } });
    expect(second.preferences[0].systems[0].system).toBe('v2');
    expect(JSON.stringify(standIn.billed)).not.toMatch(/v[123]/);
    expect((await ask()).judged).toBe(0);
    expect((await scoreSystems(workspace)).preferences.comparisons).toBe(3);

    await removeDialogs(workspace, { user: 'user of v2-5', confirm: async () => true });
    const { rows } = await sql`select text from reports.judgements`.execute(workspace.db);
    expect(rows).toHaveLength(56);
  },
);
