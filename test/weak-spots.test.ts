import { seededRandom } from '@dialometer/core/random';
import { gapParts, taskChanges } from '@dialometer/pipeline/diagnosis/gap';
import { groupReasons } from '@dialometer/pipeline/diagnosis/judge-reasons';
import { allSucceed } from '@dialometer/pipeline/diagnosis/repeated-trials';
import { dialogsToSearch } from '@dialometer/pipeline/diagnosis/searched-dialogs';
import { findWeakSpots } from '@dialometer/pipeline/diagnosis/weak-spots';
import { shortfallDeviance } from '@dialometer/stats/estimates/likelihood-ratio';
import { expect, it } from 'vitest';
import { type Planted, plantedLogs } from '../scripts/support/planted-causes.ts';
import { GOOD_OR_BAD, searchTrial } from '../scripts/support/weak-spot-trials.ts';

type Logs = ReturnType<typeof plantedLogs>;

const logsWith = (planted?: Planted, seed = 1, count = 1200) =>
  plantedLogs(seededRandom(seed), count, planted);

/** The first so many are a rated random sample. */
const search = (logs: Logs, rated = 600) =>
  searchTrial(
    logs.map(({ dialog, good }, at) => ({
      dialog,
      isDrawn: at < rated,
      ratings: at < rated ? [{ value: Number(good) }] : [],
    })),
  );

const confirmed = ({ spots }: Pick<ReturnType<typeof search>, 'spots'>) =>
  spots.filter(({ isConfirmed }) => isConfirmed);

const TOOL: Planted = { kind: 'tool', value: 'send_mail', goodShare: 0.1 };

it.each<[Planted['kind'], string, RegExp]>([
  ['tool', 'send_mail', /^Calls send_mail$/],
  ['topic', 'refund', /^Users ask about “refund”/],
  ['reply', 'You can also do this in the app.', /^Says “You can also do this in the app.”$/],
  ['meta', 'islands', /^region is “islands”$/],
])('confirms a planted %s in its version alone', (kind, value, name) => {
  const spots = confirmed(search(logsWith({ kind, value, goodShare: 0.1 })));
  expect(spots).toMatchObject([{ system: 'v2', kind, name: expect.stringMatching(name) }]);
  const [{ goodShare, dialogs, badDialogs, examples }] = spots;
  expect(goodShare.low).toBeLessThan(0.1);
  expect(goodShare.high).toBeGreaterThan(0.1);
  expect(badDialogs / dialogs).toBeCloseTo(0.65, 0.5);
  expect(examples).toHaveLength(3);
});

it('confirms nothing in noise', () => {
  const seeds = Array.from({ length: 20 }, (_, seed) => seed);
  const alarms = seeds.filter((seed) => confirmed(search(logsWith(undefined, seed, 400))).length);
  expect(alarms.length).toBeLessThanOrEqual(1);
});

it('takes a model’s word and hand-picked labels for candidates, and never for proof', () => {
  const found = searchTrial(
    logsWith(TOOL).map(({ dialog, good }, at) => ({
      dialog,
      pGood: good ? 0.9 : 0.1,
      isDrawn: false,
      wasPicked: at < 900,
      ratings: at < 900 ? [{ value: Number(good), kind: 'picked' }] : [],
    })),
  );
  expect(found.spots[0]).toMatchObject({ name: 'Calls send_mail', goodShare: { low: null } });
  expect(confirmed(found)).toEqual([]);
});

it('does not take two unlucky users for a weak spot', () => {
  const logs = logsWith(undefined, 1, 400).map((log, at): Logs[number] =>
    at % 20 > 1
      ? log
      : {
          good: false,
          dialog: { ...log.dialog, user: `u${at % 40 < 20}`, meta: { plan: 'gold' } },
        },
  );
  expect(confirmed(search(logs))).toEqual([]);
  const anonymous = logs.map((log) => ({ ...log, dialog: { ...log.dialog, user: undefined } }));
  expect(confirmed(search(anonymous))[0]?.name).toBe('plan is “gold”');
});

const withTurn = (logs: Logs, when: (log: Logs[number]) => boolean, text: string) =>
  logs.map((log) => {
    const turns = [...log.dialog.turns, { speaker: 'system' as const, text }];
    return when(log) ? { ...log, dialog: { ...log.dialog, turns } } : log;
  });
const callsTool = ({ dialog }: Logs[number]) =>
  dialog.turns.some(({ tool }) => tool?.name === TOOL.value);

it('merges traits of the same dialogs, and keeps a cause beside its symptom', () => {
  const merged = confirmed(search(withTurn(logsWith(TOOL), callsTool, 'The mail is on its way.')));
  expect(merged).toMatchObject([
    { name: 'Calls send_mail', also: ['Says “The mail is on its way.”'] },
  ]);
  const apologies = withTurn(logsWith(TOOL), ({ good }) => !good, 'I am sorry about that.');
  expect(confirmed(search(apologies)).map(({ name }) => name)).toContain('Calls send_mail');
});

it('keeps private values and verdicts in the metadata out of its names', () => {
  const isBad = ({ good }: Logs[number]) => !good;
  const logs = withTurn(
    logsWith(undefined, 1, 400),
    isBad,
    'Please ring +44 20 7946 0958 or write to jo@example.org now.',
  );
  for (const { dialog, good } of logs) {
    dialog.meta = { reward: Number(good), contact: good ? 'al@example.org' : 'bo@example.org' };
    if (!good) dialog.turns[0]!.text = 'My name is Margarethe Lindqvist.';
  }
  const spots = search(logs).spots.map(({ trait, ...spot }) => spot);
  expect(JSON.stringify(spots)).not.toMatch(/7946|example\.org|margarethe|lindqvist|reward/i);
});

it('estimates a large corpus’s counts and shares from a bounded sample', () => {
  const logs = logsWith(TOOL, 1, 9000);
  const { searched, spots } = search(logs);
  const sample = dialogsToSearch(searched).map((one) => ({ ...one, dialog: logs[one.id]!.dialog }));
  expect(sample).toHaveLength(3600);
  const [estimated] = findWeakSpots(sample, GOOD_OR_BAD).spots;
  expect(estimated.goodShare).toEqual(spots[0].goodShare);
  expect(estimated.dialogs / spots[0].dialogs).toBeCloseTo(1, 0.7);
});

it('puts the gap between two versions down to the planted cause, and lists worse tasks', () => {
  const { searched, spots, dialogsWith } = search(logsWith(TOOL, 1, 3000), 3000);
  const [ahead, behind] = ['v1', 'v2'].map((name) => searched.filter((one) => one.system === name));
  const spot = { name: 'it', dialogs: dialogsWith(spots[0].trait) };
  const [part] = gapParts({ ahead, behind }, [spot], GOOD_OR_BAD);
  expect(part.lead).toBeCloseTo(0.65 / 6, 1.5);

  const trial = (system: string, pGood: number) => ({ ...searched[0], system, ratings: [], pGood });
  const tasks = new Map([
    ['worse', [trial('a', 0.9), trial('a', 0.8), trial('b', 0.1)]],
    ['better', [trial('a', 0.2), trial('b', 0.9)]],
    ['only one tried', [trial('a', 0.9)]],
  ]);
  expect(taskChanges(tasks, { ahead: 'a', behind: 'b' }, GOOD_OR_BAD)).toMatchObject({
    shared: 2,
    better: 1,
    worse: [{ task: 'worse', ahead: { good: 2, trials: 2 }, behind: { good: 0, trials: 1 } }],
  });
});

it('gives the pass^k that tau-bench publishes for GPT-4o on its airline tasks', () => {
  const tasksBySuccesses = [14, 12, 10, 4, 10];
  const tasks = tasksBySuccesses.flatMap((count, good) =>
    Array.from({ length: count }, () => [0, 1, 2, 3].map((trial) => Number(trial < good))),
  );
  const shares = allSucceed(tasks).map(({ share }) => share.estimate.toFixed(3));
  expect(shares).toEqual(['0.420', '0.273', '0.220', '0.200']);
  expect(allSucceed(tasks.map((trials) => trials.slice(0, 1)))).toEqual([]);
});

it('has the deviance of scipy’s chi2_contingency, with its correction', () => {
  // [[1, 23], [83, 93]], lambda_="log-likelihood"
  expect(shortfallDeviance({ size: 24, good: 1 }, { size: 200, good: 84 })).toBeCloseTo(
    17.59494,
    4,
  );
  expect(shortfallDeviance({ size: 176, good: 83 }, { size: 200, good: 84 })).toBeCloseTo(
    -17.59494,
    4,
  );
});

it('groups a judge’s reasons by what they say, and not by how it speaks', () => {
  const texts = [
    ...['flight', 'hotel', 'car', 'seat'].map((what) => `It failed: never confirmed the ${what}.`),
    ...['fee', 'tax', 'fare'].map((what) => `It failed: invented a ${what}.`),
    'It failed: rude.',
  ];
  expect(groupReasons(texts.map((text, rowId) => ({ rowId, text })))).toMatchObject([
    { words: ['never', 'confirmed'], rowIds: [0, 1, 2, 3] },
    { words: ['invented'], rowIds: [4, 5, 6] },
  ]);
});
