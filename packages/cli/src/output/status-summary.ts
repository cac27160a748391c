import { counted, listed, numeral } from '@dialometer/core/phrases';
import type { WorkspaceStatus } from '@dialometer/pipeline/status/status';
import { next } from './lines.ts';

const SYSTEMS_NAMED = 8;

export function describeCorpus(standing: WorkspaceStatus['corpora'][number]) {
  const { corpus, dialogs, systems, questionnaire, ratings, batches, validation, model } = standing;
  const names =
    systems.length > SYSTEMS_NAMED
      ? counted(systems.length, 'system')
      : listed(systems.map(({ system, rated }) => `${system} (${rated} rated)`));
  const outdated = (stale: boolean) => (stale ? ', now out of date' : '');
  return [
    '',
    `Corpus "${corpus}"`,
    `  Dialogs        ${numeral(dialogs)}, from ${names}`,
    !!questionnaire &&
      `  Questionnaire  ${questionnaire.id}, version ${questionnaire.version}, with the target "${questionnaire.target}"`,
    ...batches.flatMap(({ batch, platform, state, finished, places, unpaid, rounds }) => [
      `  ${`Batch ${batch}`.padEnd(15)}${state} on ${platform}, ${finished} of ${counted(places, 'place')} finished${unpaid > 0 ? `, ${unpaid} unpaid` : ''}`,
      !!rounds && `${' '.repeat(17)}${rounds.summary}`,
    ]),
    `  Ratings        ${numeral(ratings)}`,
    !!validation &&
      `  Validation     ${numeral(validation.used)} used, ${numeral(validation.excluded)} excluded${outdated(validation.stale)}`,
    !!model && `  Model          ${model.method}${outdated(model.stale)}`,
    next(standing.next, standing.next.why),
  ];
}

export const NO_DIALOGS = ['This workspace has no dialogs yet.', next('corpus:import FILE')];
