import { builtInQuestionnaire } from '@dialometer/core/built-in-questionnaires';
import { csvLine } from '@dialometer/formats/output/csv';
import { describe, expect, test } from 'vitest';
import { jsonLines, readRatingFiles } from './support/log-files.ts';

describe('tables of ratings', () => {
  const expected = [
    ['d1', 'ann', 'overall', 4],
    ['d1', 'bob', 'overall', 5],
  ];

  test.each([
    ['long', 'dialog_id,rater_id,question,value\nd1,ann,overall,4\nd1,bob,Overall,5.0\n'],
    ['long', 'item,worker,label\nd1,ann,Good\nd1,bob,5 - very good\n'],
    ['wide', 'Dialog,Annotator,How was it?,pace\nd1,ann,4,\nd1,bob,VERY GOOD,n/a\n'],
  ])('reads the %s layout in %j', async (format, table) => {
    const { brief, formats } = await readRatingFiles({ 'a.csv': table });
    expect([formats, brief]).toEqual([[format], expected]);
  });

  test.each([
    'dialog_id,ann,bob,mean\nd1,4,5,4.5\n',
    'dialog_id,overall_ann,bob overall,pace_ann\nd1,4,5,\n',
  ])('reads the columns of %j as raters only when told to', async (table) => {
    const files = { 'a.csv': table };
    await expect(readRatingFiles(files)).rejects.toMatchObject({
      remedy: expect.stringContaining('format: "raters"'),
    });
    expect((await readRatingFiles(files, { format: 'raters' })).brief).toEqual(expected);
  });

  test("takes a list of ticked boxes as one rater's answer, and a list of lists as several", async () => {
    const agent = builtInQuestionnaire('agent')!;
    const { id } = agent.questions.at(-1)!;
    const rows = jsonLines(
      { dialog_id: 'd1', rater_id: 'ann', [id]: ['loop', 'false'] },
      { dialog_id: 'd2', rater_id: ['ann', 'bob'], [id]: ['loop', 'false'] },
      { dialog_id: 'd3', rater_id: null, [id]: [['loop', 'false'], ['loop']] },
    );
    const { brief } = await readRatingFiles({ 'a.jsonl': rows }, {}, agent);
    expect(brief).toEqual([
      ['d1', 'ann', id, 'false; loop'],
      ['d2', 'ann', id, 'loop'],
      ['d2', 'bob', id, 'false'],
      ['d3', undefined, id, 'false; loop'],
      ['d3', undefined, id, 'loop'],
    ]);
  });

  test('knows numbered raters without being told', async () => {
    const { brief } = await readRatingFiles({ 'a.csv': 'dialog_id,Rater 1,Rater 2\nd1,4,5\n' });
    expect(brief.map(([, rater]) => rater)).toEqual(['Rater 1', 'Rater 2']);
  });

  test('does not ignore a column that names the question', async () => {
    const files = { 'a.csv': 'dialog_id,aspect,score\nd1,pace,4\n' };
    await expect(readRatingFiles(files)).rejects.toThrow('"aspect" seems to name the question');
    const { brief } = await readRatingFiles(files, { map: { question: 'aspect' } });
    expect(brief).toEqual([['d1', undefined, 'pace', 4]]);
  });

  test("does not take Label Studio's number of a task for a dialog's id", async () => {
    const files = { 'a.csv': 'annotation_id,annotator,id,lead_time,ref,overall\n1,1,1,20,7,4\n' };
    await expect(readRatingFiles(files)).rejects.toThrow('number of a Label Studio task');
    const { brief } = await readRatingFiles(files, { map: { dialog_id: 'ref' } });
    expect(brief).toEqual([['7', '1', 'overall', 4]]);
  });

  test('takes other names through a mapping', async () => {
    const map = { dialog_id: 'Ref', rater_id: 'Name', overall: 'Q1' };
    const { brief, noted } = await readRatingFiles(
      { 'a.csv': 'Ref,Name,Q1,Q2\nd1,ann,4,x\nd1,bob,5,y\n' },
      { map },
    );
    expect([brief, noted]).toEqual([expected, 'The column "Q2" was ignored']);
  });

  test('does not make one rater of all the missing ones', async () => {
    const { brief } = await readRatingFiles({
      'a.csv': 'dialog_id,rater_id,value\nd1,NA,4\nd1,,4\n',
    });
    expect(brief.map(([, rater]) => rater)).toEqual([undefined, undefined]);
  });

  test.each([
    ['d1,ann,overall,6', '"6" is off the scale'],
    ['d1,ann,overall,4.5', '"4.5" is off the scale'],
    ['d1,ann,pace,"1,250"', 'could be 1250 or 1.250'],
    ['d1,ann,pace,4,5', 'has 5 cells and the header has 4'],
    ['d1,ann,speed,4', 'has no question "speed"'],
  ])('refuses the row %s', async (row, cause) => {
    const read = readRatingFiles({ 'a.csv': `dialog_id,rater_id,question,value\n${row}\n` });
    await expect(read).rejects.toThrow(new RegExp(`a.csv, line 2: .*${cause}`));
  });
});

describe('MTurk results', () => {
  const results = (cells: Record<string, string>) => {
    const row = { HITId: 'H', AssignmentId: 'A', WorkerId: 'W', WorkTimeInSeconds: '50', ...cells };
    return {
      'a.csv': csvLine([...Object.keys(row), 'Approve', 'Reject']) + csvLine(Object.values(row)),
    };
  };

  test('bring the evidence that rules need', async () => {
    const { ratings } = await readRatingFiles(
      results({
        AssignmentStatus: 'Rejected',
        LifetimeApprovalRate: '75% (3/4)',
        SubmitTime: 'Sat Nov 30 13:10:41 PST 2019',
        'Input.dialog_id': 'd1',
        'Answer.overall': '4',
        'Answer.comment': '{}',
      }),
    );
    const submittedAt = Date.UTC(2019, 10, 30, 21, 10, 41) / 1000;
    expect(ratings).toEqual([
      {
        dialogId: 'd1',
        raterId: 'W',
        question: 'overall',
        value: 4,
        workSeconds: 50,
        assignment: {
          platform: 'mturk',
          key: 'mturk:A',
          status: 'rejected',
          approvalRate: 0.75,
          approvalCount: 4,
          workSeconds: 50,
          submittedAt,
        },
      },
    ]);
  });

  test('give a new worker no approval rate', async () => {
    const { ratings } = await readRatingFiles(
      results({ LifetimeApprovalRate: '0% (0/0)', 'Input.dialog_id': 'd1', 'Answer.overall': '4' }),
    );
    expect(ratings[0]!.assignment).toMatchObject({ approvalRate: undefined, approvalCount: 0 });
  });

  test.each<Record<string, string>>([
    { 'Answer.overall_10': '5', 'Answer.overall_2': '4' },
    {
      'Answer.overall10.label': 'very good',
      'Answer.overall2.3': 'false',
      'Answer.overall2.4': 'true',
    },
    { 'Answer.taskAnswers': JSON.stringify([{ overall_10: 5, overall_2: { 3: false, 4: true } }]) },
  ])('match the answers %j to their dialogs, and share the time', async (answers) => {
    const { ratings } = await readRatingFiles(
      results({ 'Input.dialog_id_2': 'd2', 'Input.dialog_id_10': 'd10', ...answers }),
    );
    expect(
      ratings.map(({ dialogId, value, workSeconds }) => [dialogId, value, workSeconds]),
    ).toEqual([
      ['d10', 5, 25],
      ['d2', 4, 25],
    ]);
  });

  test("from Turkle are not taken for MTurk's, and take a mapping", async () => {
    const files = results({ 'Input.ref': 'd1', 'Answer.q1': '4', 'Turkle.Username': 'ann' });
    const { ratings } = await readRatingFiles(files, {
      map: { dialog_id: 'Input.ref', overall: 'Answer.q1' },
    });
    expect(ratings).toMatchObject([
      {
        dialogId: 'd1',
        raterId: 'ann',
        value: 4,
        assignment: { platform: 'import', key: 'turkle:H:A' },
      },
    ]);
  });
});

test("a DSTC caller's feedback answers the question with the same prompt", async () => {
  const feedback = { questionnaire: [['How was it?', 'good']], comments: null, success: true };
  const label = {
    'session-id': 'voip-1',
    'caller-id': 'c9',
    'task-information': { feedback },
    turns: [],
  };
  const { brief, noted } = await readRatingFiles({ 'calls/label.json': JSON.stringify(label) });
  expect(brief).toEqual([['voip-1', 'c9', 'overall', 4]]);
  expect(noted).toContain('"success"');
});
