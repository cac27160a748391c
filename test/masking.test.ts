import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { countHidden } from '@dialometer/pipeline/rating/preview-masking';
import { resolveCorpus } from '@dialometer/pipeline/scope/choose';
import { dialogRowIds } from '@dialometer/store/dialogs';
import { writeReport } from '@dialometer/web/report/write-report';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { type TestWorkspace, testWorkspace } from './support/workspace.ts';

const PATIENTS = ['Al Poe', 'Tunde Bakare', 'Mei Okafor'];
let workspace: TestWorkspace;

beforeAll(async () => {
  workspace = await testWorkspace();
  const dialogs = Array.from({ length: 90 }, (_, index) => ({
    id: `d${index}`,
    meta: {
      patient: PATIENTS[index % 3],
      seen: PATIENTS[index % 3],
      ward: index % 2 ? 'east' : 'west',
    },
    turns: [{ speaker: 'user' as const, text: `${PATIENTS[index % 3]}, 412 555 0134` }],
  }));
  await importDialogs(workspace, { corpus: 'clinic', dialogs });
  const question = {
    id: 'q',
    prompt: 'How good?',
    type: 'interval',
    min: 0,
    max: 100,
    goodFrom: 50,
  };
  await importRatings(workspace, {
    questionnaire: { id: 'visit', target: 'q', questions: [question] },
    ratings: dialogs.map(({ id }, index) => ({
      dialogId: id,
      question: 'q',
      value: index % 3 ? 90 : 10,
    })),
  });
});

afterAll(() => workspace.close());

it.each([
  [undefined, ['ward']],
  [
    ['patient', 'seen'],
    ['patient', 'seen'],
  ],
])('keeps patients out of a report that is sliced by %j', async (by, fields) => {
  const out = join(workspace.directory, 'report.html');
  const report = await writeReport(workspace, { out, by });
  expect([...new Set(report.slices.map(({ field }) => field))]).toEqual(fields);
  expect(readFileSync(out, 'utf8') + JSON.stringify(report)).not.toMatch(/\bPoe\b|Bakare|Okafor/);
});

it('counts what is hidden in the given dialogs, each once', async () => {
  const { id } = await resolveCorpus(workspace, 'clinic');
  const [first, second] = await dialogRowIds(workspace.db, id);
  expect(await countHidden(workspace, id, [first!, second!, first!])).toEqual([
    { name: 'name', count: 4 },
    { name: 'phone', count: 2 },
  ]);
});
