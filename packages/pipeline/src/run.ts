import { advice, step } from '@dialometer/core/advice';
import { DialometerError } from '@dialometer/core/error';
import { counted } from '@dialometer/core/phrases';
import { warn } from '@dialometer/core/reporter';
import { defaultLearner } from '@dialometer/ssl/default-learner';
import { listCorpora } from '@dialometer/store/corpora';
import { judgesOf } from '@dialometer/store/judging/judges';
import { adoptQuestionnaire, questionnairesOf } from '@dialometer/store/questionnaires';
import { latestRun } from '@dialometer/store/runs';
import { bringUpToDate } from './freshness/bring-up-to-date.ts';
import { type ImportDialogsOptions, importDialogs } from './import/import-dialogs.ts';
import { importRatings } from './import/import-ratings.ts';
import type { InputReport } from './import/input.ts';
import type { JudgeOptions } from './judging/run-judge.ts';
import { type AdvanceOptions, advanceBatches } from './rounds/advance.ts';
import { resolveCorpus } from './scope/choose.ts';
import { loadQuestionnaire } from './scope/load-questionnaire.ts';
import { isAsked, reportScope } from './scope/report-scopes.ts';
import type { ScopeOptions } from './scope/scope.ts';
import type { Workspace } from './workspace/workspace.ts';

export interface RunInput
  extends ScopeOptions,
    AdvanceOptions,
    Pick<JudgeOptions, 'environment' | 'signal'>,
    Pick<
      ImportDialogsOptions,
      'system' | 'map' | 'speakers' | 'idPrefix' | 'encoding' | 'skipInvalid'
    > {
  /** Files or folders of dialogs. `system`, `map` and `speakers` are about these. */
  readonly files?: readonly string[];
  /** Files of ratings. */
  readonly ratings?: readonly string[];
  /** The rated dialogs are no random sample, so they only train. */
  readonly handPicked?: boolean;
}

export interface Imported {
  readonly corpus: string;
  /** How many of each were new. */
  readonly imported: Record<'dialogs' | 'ratings', number>;
  /** How many dialogs the judge answered on, if one is set up. */
  readonly judged: number;
}

/** All that comes before the scores. Whatever has been done already is not done again. */
export async function importAndLabel(workspace: Workspace, input: RunInput): Promise<Imported> {
  const { db } = workspace;
  const { files = [], ratings = [], questionnaire, system, map, speakers } = input;
  const { handPicked, idPrefix, encoding, skipInvalid } = input;
  const reading = { questionnaire, handPicked, idPrefix, encoding, skipInvalid };
  const imported = { dialogs: 0, ratings: 0 };
  const passOn = ({ notes, skipped, skips }: InputReport) => {
    if (skipped > 0)
      workspace.reporter.warn(`Left out ${counted(skipped, 'bad record')}. The first: ${skips[0]}`);
    for (const { note } of notes) workspace.reporter.warn(`${note}.`);
  };
  let name = input.corpus;
  if (files.length > 0) {
    if ((await listCorpora(db)).length > 0) name ??= (await resolveCorpus(workspace)).name;
    const result = await importDialogs(workspace, {
      ...reading,
      files,
      corpus: name,
      system,
      map,
      speakers,
      features: defaultLearner.features,
    });
    imported.dialogs = result.added;
    imported.ratings = result.ratings;
    passOn(result);
  }
  const corpus = await resolveCorpus(workspace, name);
  const options = { corpus: corpus.name, questionnaire };
  if (ratings.length > 0) {
    const result = await importRatings(workspace, { ...reading, ...options, files: ratings }).catch(
      (error) => {
        throw pointingToImport(error, ratings);
      },
    );
    imported.ratings += result.added;
    passOn(result);
  } else if (questionnaire && (await questionnairesOf(db, corpus.id)).length === 0) {
    await adoptQuestionnaire(
      db,
      corpus.id,
      await loadQuestionnaire(workspace, corpus, questionnaire),
    );
  }

  const scope = await reportScope(workspace, options);
  const [judge] = await judgesOf(db, corpus.id, scope.questionnaire.id);
  let judged = 0;
  if (judge) {
    const { judgeNewDialogs } = await import('./judging/run-judge.ts');
    judged = await judgeNewDialogs(workspace, scope, judge, input);
  }
  // After the first labelling, scoring keeps everything up to date by itself.
  if (isAsked(scope) && !(await latestRun(db, scope, 'labelling'))) {
    await bringUpToDate(workspace, scope, { label: true });
  }
  for (const failure of await advanceBatches(
    workspace,
    ({ corpusId }) => corpusId === corpus.id,
    input,
  ))
    warn(workspace.reporter, failure);
  return { corpus: corpus.name, imported, judged };
}

/** Here these options are missing, or are about the dialogs. */
const LAYOUT_OPTIONS = ['map', 'format', 'question'];

function pointingToImport(error: unknown, files: readonly string[]): unknown {
  if (!(error instanceof DialometerError)) return error;
  const { message, remedy } = error.advice;
  const namesLayout = remedy.parts.some(
    (part) => typeof part === 'object' && 'option' in part && LAYOUT_OPTIONS.includes(part.option),
  );
  if (!namesLayout) return error;
  return new DialometerError(error.code, message, {
    remedy: advice`${remedy} Give such options to ${step('importRatings', { files })}.`,
    cause: error,
  });
}
