// The parts of the report, on three pages.

import { auditOf } from '@dialometer/pipeline/audit/audit-judges';
import { distributionsOf } from '@dialometer/pipeline/report/distributions';
import { evidenceFor } from '@dialometer/pipeline/report/evidence';
import { batchesOf } from '@dialometer/pipeline/report/findings';
import { worstDialogs } from '@dialometer/pipeline/report/shown-dialogs';
import { lastDayOf, periodOf } from '@dialometer/pipeline/scope/period';
import { targetOf } from '@dialometer/pipeline/scope/scope';
import { worstList } from '../report/bad-dialogs.ts';
import { differences } from '../report/differences.ts';
import { gapSources } from '../report/gap.ts';
import { judgeAudit } from '../report/judge-audit.ts';
import type { Links } from '../report/links.ts';
import { methods } from '../report/methods.ts';
import { modelQuality } from '../report/model-quality.ts';
import { otherQuestions } from '../report/questions.ts';
import { ratingQuality } from '../report/rating-quality.ts';
import { slices } from '../report/slices.ts';
import { summary } from '../report/summary.ts';
import { trend } from '../report/trend.ts';
import { weakSpots } from '../report/weak-spots.ts';
import { heading } from './frame.ts';
import { diagnosisOf, scoresOf } from './results.ts';
import { address, commandFor, type View, type Visit } from './visit.ts';

function linksOf(visit: Visit): Links {
  return {
    dialogs: (query) => address(visit, 'dialogs', query),
    dialog: (id) => address(visit, 'dialog', { id }),
    gap: (baseline, candidate) => `${address(visit, 'weak-spots', { baseline, candidate })}#gap`,
  };
}

export async function overviewPage(visit: Visit): Promise<View> {
  const { workspace, scope } = visit;
  const scores = await scoresOf(visit);
  const evidence = await evidenceFor(workspace, scope, visit.update.changes);
  const links = linksOf(visit);
  const why = address(visit, 'weak-spots');
  return {
    title: 'Overview',
    body: [
      summary(
        { scope, scores, evidence },
        { ...links, why, commandFor: (next) => commandFor(visit, next) },
      ),
      differences(scores, links),
      trend(scores, ({ system, from }) =>
        links.dialogs({ system, first: from, last: lastDayOf(from, scores.every) }),
      ),
      otherQuestions({ scope, scores }, links),
      slices(scores, links),
    ],
  };
}

export async function weakSpotsPage(visit: Visit): Promise<View> {
  const { workspace, scope, live, choices } = visit;
  const diagnosis = await diagnosisOf(visit);
  const period = periodOf(workspace.settings, choices);
  const worst = await live.kept(['worst', period], () => worstDialogs(workspace, scope, period));
  const links = linksOf(visit);
  const body = [
    heading('Weak spots', 'What goes wrong, and the dialogs to read first.'),
    weakSpots(diagnosis, links),
    gapSources(diagnosis.gap, links),
    worstList(worst, targetOf(scope.questionnaire), links),
  ];
  return { title: 'Weak spots', body };
}

export async function trustPage(visit: Visit): Promise<View> {
  const { workspace, scope } = visit;
  const scores = await scoresOf(visit);
  const evidence = await evidenceFor(workspace, scope, visit.update.changes);
  const links = linksOf(visit);
  const audit = await auditOf(workspace, scope, scores);
  const body = [
    heading('Trust', 'What the scores rest on.'),
    ratingQuality(evidence, await distributionsOf(workspace, scope)),
    judgeAudit(audit, links),
    modelQuality(evidence),
    methods({ scope, evidence, scores, batches: await batchesOf(workspace, scope) }),
  ];
  return { title: 'Trust', body };
}
