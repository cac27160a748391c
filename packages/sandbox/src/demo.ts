import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { advice, option } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { DEFAULT_SEED, seededRandom } from '@dialometer/core/random';
import type { Reporter } from '@dialometer/core/reporter';
import { DAY_SECONDS } from '@dialometer/core/time';
import { auditJudges, type JudgeAudit } from '@dialometer/pipeline/audit/audit-judges';
import { closeHits } from '@dialometer/pipeline/batches/close';
import { collectHits } from '@dialometer/pipeline/batches/collect';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { runJudge } from '@dialometer/pipeline/judging/run-judge';
import { type AutolabelResult, autolabel } from '@dialometer/pipeline/labelling/autolabel';
import { reviewHits } from '@dialometer/pipeline/paying/review';
import type { Publication } from '@dialometer/pipeline/publishing/publication';
import { publishHits } from '@dialometer/pipeline/publishing/publish';
import { resolveScope } from '@dialometer/pipeline/scope/scope';
import type { SystemScore } from '@dialometer/pipeline/scores/system-scores';
import type { ValidationSummary } from '@dialometer/pipeline/validation/summary';
import { validateLabels } from '@dialometer/pipeline/validation/validate-labels';
import { databaseFolder, endpointsFile } from '@dialometer/pipeline/workspace/layout';
import { openWorkspace, type Workspace } from '@dialometer/pipeline/workspace/workspace';
import { removeDatabase } from '@dialometer/store/embedded/folder';
import { dialogsToJudge } from '@dialometer/store/judging/judges';
import { writeReport } from '@dialometer/web/report/write-report';
import { judgeOfDialogs } from './judge/replay.ts';
import { startJudge } from './judge/stand-in.ts';
import { startMTurk } from './mturk/stand-in.ts';
import { simulateCrowd } from './simulated-crowd.ts';
import { type SimulatedDialog, simulatedDialogs } from './simulated-dialogs.ts';

export interface DemoOptions {
  /** The demo's own workspace. That of an earlier demo is replaced. */
  readonly directory: string;
  readonly seed?: number;
  readonly reporter?: Reporter;
}

/** Every dialog, rater, judge and cent in it is simulated. */
export interface Demo {
  readonly workspace: string;
  readonly report: string;
  readonly publication: Publication;
  readonly validation: ValidationSummary;
  readonly judge: JudgeAudit;
  readonly labelling: AutolabelResult;
  /** `trueShare` is what the simulation knows and the pipeline never sees. */
  readonly systems: readonly (SystemScore & { readonly trueShare: number })[];
  readonly conclusion: { readonly headline: string; readonly detail: string };
}

const CALLS = 4000;
/** The calls are spread over it, so that the report has a trend. */
const WEEK = { start: Date.UTC(2026, 2, 2), length: 7 * DAY_SECONDS * 1000 };
const SAMPLE = 200;
const JUDGED = 400;
/** The simulated judge is this much too kind to the older version, in points of the scale. */
const FAVOUR = { system: 'v1', points: 0.8 };
/** The standard deviation of its errors. */
const JUDGE_NOISE = 0.7;
const GOOD_FROM = 4;

/** The whole job on simulated calls, with simulated raters on the MTurk stand-in. */
export async function runDemo({
  directory,
  seed = DEFAULT_SEED,
  reporter,
}: DemoOptions): Promise<Demo> {
  await claimFolder(directory);
  const workspace = await openWorkspace({ directory, reporter });
  try {
    const calls = [...simulatedDialogs({ count: CALLS, seed })];
    await importDialogs(workspace, {
      corpus: 'simulated-calls',
      dialogs: calls.map(({ dialog }, index) => ({
        ...dialog,
        startedAt: new Date(WEEK.start + (WEEK.length * index) / CALLS).toISOString(),
      })),
    });
    const { publication, validation } = await rateSample(workspace, calls, seed);
    await judgeSample(workspace, calls, seed);
    const labelling = await autolabel(workspace, { seed });
    const report = join(workspace.directory, 'report.html');
    const { systems, conclusion } = await writeReport(workspace, { out: report });
    return {
      workspace: workspace.directory,
      report,
      publication,
      validation,
      judge: (await auditJudges(workspace)).judges[0] as JudgeAudit,
      labelling,
      systems: systems.map((score) => ({ ...score, trueShare: trueShareOf(calls, score.system) })),
      conclusion,
    };
  } finally {
    await workspace.close();
  }
}

async function rateSample(workspace: Workspace, calls: readonly SimulatedDialog[], seed: number) {
  const truth = new Map(calls.map(({ dialog, trueRating }) => [dialog.id, trueRating]));
  const standIn = await startMTurk();
  const { endpoint, environment } = standIn;
  try {
    const publication = await publishHits(workspace, {
      platform: 'mturk',
      endpoint,
      environment,
      sample: SAMPLE,
      seed,
      confirm: async () => true,
    });
    const trueRating = ({ id }: { id: string }) => truth.get(id) as number;
    await simulateCrowd(workspace, {
      batch: publication.batch as number,
      standIn,
      trueRating,
      seed,
    });
    await collectHits(workspace, { environment });
    const validation = await validateLabels(workspace, {});
    await reviewHits(workspace, { environment, yes: true });
    await closeHits(workspace, { environment });
    return { publication, validation };
  } finally {
    await standIn.close();
  }
}

async function judgeSample(workspace: Workspace, calls: readonly SimulatedDialog[], seed: number) {
  const random = seededRandom(seed);
  const opinions = new Map(
    calls.map(({ dialog: { id, system }, trueRating }) => [
      id,
      trueRating + JUDGE_NOISE * random.normal() + (system === FAVOUR.system ? FAVOUR.points : 0),
    ]),
  );
  // Masking every call for the stand-in would take longer than the judging.
  const { corpus, questionnaire } = await resolveScope(workspace, {});
  const selection = { corpusId: corpus.id, questionnaire: questionnaire.id, sample: JUDGED };
  const { ids: rowIds } = await dialogsToJudge(workspace.db, selection);
  const replyTo = (dialog: { id: string }) => () => opinions.get(dialog.id);
  const standIn = await startJudge({ judge: await judgeOfDialogs(workspace, replyTo, { rowIds }) });
  const { endpoint, environment } = standIn;
  const options = { model: 'simulated-judge', sample: JUDGED, concurrency: 32, yes: true };
  await runJudge(workspace, { ...options, endpoint, environment }).finally(standIn.close);
  // Another program may get the stand-in's port.
  rmSync(endpointsFile(workspace.directory));
}

function trueShareOf(calls: readonly SimulatedDialog[], system: string): number {
  const own = calls.filter(({ dialog }) => dialog.system === system);
  return own.filter(({ trueRating }) => trueRating >= GOOD_FROM).length / own.length;
}

const MARKER = 'SIMULATED';

/** Empties the folder, but only if the demo made it. */
async function claimFolder(directory: string): Promise<void> {
  mkdirSync(directory, { recursive: true });
  const contents = readdirSync(directory);
  if (contents.length > 0 && !existsSync(join(directory, MARKER))) {
    throw new DialometerError(
      'refused',
      `${resolve(directory)} holds files that are not the demo's`,
      {
        remedy: advice`Give the demo another place with ${option('directory')}.`,
      },
    );
  }
  writeFileSync(
    join(directory, MARKER),
    'Everything here is simulated. The next demo replaces it.\n',
  );
  await removeDatabase(databaseFolder(directory));
  for (const name of contents) {
    if (name !== MARKER) rmSync(join(directory, name), { recursive: true, force: true });
  }
}
