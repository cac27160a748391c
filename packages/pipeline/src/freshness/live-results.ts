// For a server: results that read the whole corpus, kept until their inputs change.

import { isDeepStrictEqual } from 'node:util';
import type { Database } from '@dialometer/store/database';
import { judgingFingerprint } from '@dialometer/store/judging/judges';
import { scoringInputs } from '@dialometer/store/scores/scorings';
import type { TargetKey } from '@dialometer/store/target-key';
import { untilNextWrite } from '@dialometer/store/until-next-write';
import type { Diagnosis } from '../diagnosis/diagnose.ts';
import { type Scope, targetKeyOf } from '../scope/scope.ts';
import type { ScoreOptions } from '../scores/score-systems.ts';
import type { SystemScores } from '../scores/system-scores.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { inThread, jobs } from './jobs.ts';

export interface LiveResults {
  /** `key` names the result. With `mayBeStale`, a large corpus gives the last one that was made. */
  kept<Result>(key: unknown, make: () => Promise<Result>, mayBeStale?: boolean): Promise<Result>;
  scores(options: ScoreOptions, mayBeStale?: boolean): Promise<SystemScores>;
  diagnosis(options: ScoreOptions, mayBeStale?: boolean): Promise<Diagnosis>;
}

/** Fewer are scored before a thread has started. */
const DIALOGS_WORTH_A_THREAD = 5000;
const MOST_KEPT = 64;

type Fingerprint = Awaited<ReturnType<typeof fingerprintOf>>;

async function fingerprintOf(db: Database, target: TargetKey) {
  return {
    scoring: await scoringInputs(db, target),
    judging: await judgingFingerprint(db, target.corpusId),
  };
}

/** Call the function once for each request. */
export function liveResults(workspace: Workspace): (scope: Scope) => LiveResults {
  const known = new Map<string, { inputs: unknown; result: Promise<unknown> }>();
  const unchanged = untilNextWrite<Fingerprint>(workspace.db);

  return (scope) => {
    const target = targetKeyOf(scope);
    let stored: Promise<Fingerprint> | undefined;
    const fingerprint = () =>
      (stored ??= unchanged(JSON.stringify(target), () => fingerprintOf(workspace.db, target)));
    const isLarge = async () => (await fingerprint()).scoring.dialogs >= DIALOGS_WORTH_A_THREAD;

    async function kept<Result>(what: unknown, make: () => Promise<Result>, mayBeStale = false) {
      const { corpus, questionnaire } = scope;
      const key = JSON.stringify([corpus.id, questionnaire.rowId, questionnaire.target, what]);
      // The settings say how names are masked.
      const inputs = [await fingerprint(), workspace.settings];
      const last = known.get(key);
      const willDo = isDeepStrictEqual(last?.inputs, inputs) || (mayBeStale && (await isLarge()));
      const entry = last && willDo ? last : { inputs, result: make() };
      // A map keeps its order, so the one that was used longest ago comes first.
      known.delete(key);
      known.set(key, entry);
      if (known.size > MOST_KEPT) known.delete(known.keys().next().value as string);
      entry.result.catch(() => known.delete(key));
      return entry.result as Promise<Result>;
    }

    const run = async <Job extends 'score' | 'diagnose'>(
      job: Job,
      input: Parameters<(typeof jobs)[Job]>[2],
    ) =>
      ((await isLarge())
        ? inThread(job, workspace, scope, input)
        : jobs[job](workspace, scope, input as never)) as ReturnType<(typeof jobs)[Job]>;
    const scores: LiveResults['scores'] = (options, mayBeStale) =>
      kept(['scores', options], async () => run('score', options), mayBeStale);
    return {
      kept,
      scores,
      diagnosis: ({ by, ...options }, mayBeStale) => {
        const { baseline, candidate, ...plain } = options;
        const make = async () =>
          run('diagnose', { options, scores: await scores({ by, ...plain }) });
        return kept(['diagnosis', options], make, mayBeStale);
      },
    };
  };
}
