import { counted, listed } from '@dialometer/core/phrases';
import type { WorkspaceStatus } from '@dialometer/pipeline/status/status';
import { type Command, command } from '../command.ts';
import { commandLine } from '../shell.ts';
import { demoCommand } from './demo.ts';

const statusCommand = command({
  usage: 'status',
  summary: 'Show where the workspace stands, and the next command to run',
  examples: ['status'],
  async run(context) {
    const { workspaceStatus } = await import('@dialometer/pipeline/status/status');
    return workspaceStatus(await context.workspace());
  },
  show: ({ workspace, database, corpora }) => [
    `Workspace ${workspace}, on ${database === 'server' ? 'a PostgreSQL server' : 'the embedded database'}`,
    ...corpora.flatMap(describeCorpus),
    corpora.length === 0 && '\nIt has no dialogs yet.\nNext: dialometer corpus:import FILE',
  ],
});

const initCommand = command({
  usage: 'workspace:init',
  summary: 'Write commented starting points for the settings and a questionnaire',
  examples: ['workspace:init'],
  standalone: true,
  async run({ workspaceOptions }) {
    const { initWorkspace } = await import('@dialometer/pipeline/init-workspace');
    return initWorkspace(workspaceOptions.directory);
  },
  show: (files) => [
    ...Object.values(files).map(
      ({ file, created }) => `${created ? 'Wrote' : 'Kept your'} ${file}`,
    ),
    `Next: edit the questionnaire, and see it as raters will with ${commandLine(['hits:preview', '--questionnaire', files.questionnaire.file])}`,
  ],
});

const SYSTEMS_NAMED = 8;

function describeCorpus(standing: WorkspaceStatus['corpora'][number]) {
  const { corpus, dialogs, systems, questionnaire, ratings, batches, validation, model, next } =
    standing;
  const names =
    systems.length > SYSTEMS_NAMED
      ? counted(systems.length, 'system')
      : listed(systems.map(({ system, rated }) => `${system} (${rated} rated)`));
  const outdated = (stale: boolean) => (stale ? ', now out of date' : '');
  return [
    '',
    `Corpus "${corpus}"`,
    `  Dialogs        ${dialogs.toLocaleString('en-US')}, from ${names}`,
    !!questionnaire &&
      `  Questionnaire  ${questionnaire.id}, version ${questionnaire.version}, with the target "${questionnaire.target}"`,
    ...batches.map(
      ({ batch, platform, state, finished, places, unpaid }) =>
        `  ${`Batch ${batch}`.padEnd(15)}${state} on ${platform}, ${finished} of ${counted(places, 'place')} finished${unpaid > 0 ? `, ${unpaid} unpaid` : ''}`,
    ),
    `  Ratings        ${ratings.toLocaleString('en-US')}`,
    !!validation &&
      `  Validation     ${validation.used.toLocaleString('en-US')} used, ${validation.excluded.toLocaleString('en-US')} excluded${outdated(validation.stale)}`,
    !!model && `  Model          ${model.method}${outdated(model.stale)}`,
    `Next: ${commandLine(next.command)} (${next.why})`,
  ];
}

export const workspaceCommands: Command[] = [demoCommand, initCommand, statusCommand];
