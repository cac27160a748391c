// The parts of the report, on three pages.

import { auditOf } from '@dialometer/pipeline/audit/audit-judges';
import { distributionsOf } from '@dialometer/pipeline/report/distributions';
import { evidenceFor } from '@dialometer/pipeline/report/evidence';
import { batchesOf } from '@dialometer/pipeline/report/findings';
import { driversOf, worstDialogs } from '@dialometer/pipeline/report/weak-spots';
import { targetOf } from '@dialometer/pipeline/scope/scope';
import { drivers, worstList } from '../report/bad-dialogs.ts';
import { differences } from '../report/differences.ts';
import { judgeAudit } from '../report/judge-audit.ts';
import { methods } from '../report/methods.ts';
import { modelQuality } from '../report/model-quality.ts';
import { otherQuestions } from '../report/questions.ts';
import { ratingQuality } from '../report/rating-quality.ts';
import { slices } from '../report/slices.ts';
import { summary } from '../report/summary.ts';
import { trend } from '../report/trend.ts';
import { heading } from './frame.ts';
import { address, runnable, type View, type Visit } from './visit.ts';

export async function overviewPage(visit: Visit): Promise<View> {
  const { workspace, scope } = visit;
  const scores = await visit.scores();
  const evidence = await evidenceFor(workspace, scope, visit.update.changes);
  return {
    title: 'Overview',
    body: [
      summary({ scope, scores, evidence }, (next) => runnable(visit, next)),
      differences(scores),
      trend(scores),
      otherQuestions({ scope, scores }),
      slices(scores),
    ],
  };
}

export async function weakSpotsPage(visit: Visit): Promise<View> {
  const { workspace, scope } = visit;
  const body = [
    heading('Weak spots', 'What goes wrong, and the dialogs to read first.'),
    drivers(await driversOf(workspace, scope)),
    worstList(await worstDialogs(workspace, scope), targetOf(scope.questionnaire), ({ id }) =>
      address(visit, 'dialog', { id }),
    ),
  ];
  return { title: 'Weak spots', body };
}

export async function trustPage(visit: Visit): Promise<View> {
  const { workspace, scope } = visit;
  const evidence = await evidenceFor(workspace, scope, visit.update.changes);
  const body = [
    heading('Trust', 'What the scores rest on.'),
    ratingQuality(evidence, await distributionsOf(workspace, scope)),
    judgeAudit(await auditOf(workspace, scope, await visit.scores()), {
      dialog: (id) => address(visit, 'dialog', { id }),
    }),
    modelQuality(evidence),
    methods({
      scope,
      evidence,
      scores: await visit.scores(),
      batches: await batchesOf(workspace, scope),
    }),
  ];
  return { title: 'Trust', body };
}
