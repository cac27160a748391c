import { type Command, command } from '../command.ts';
import { next } from '../output/lines.ts';
import { describeCorpus, NO_DIALOGS } from '../output/status-summary.ts';
import { argumentsOf } from '../output/wording.ts';
import { demoCommand } from './demo.ts';

const statusCommand = command({
  usage: 'status',
  summary: 'Show where the workspace stands, and the next command to run',
  examples: ['status'],
  async run(context) {
    const { workspaceStatus } = await import('@dialometer/pipeline/status/status');
    return workspaceStatus(await context.workspace());
  },
  json: (status) => ({
    ...status,
    corpora: status.corpora.map((corpus) => ({
      ...corpus,
      next: { ...corpus.next, command: argumentsOf(corpus.next) },
    })),
  }),
  show: ({ workspace, database, corpora }) => [
    `Workspace ${workspace}, on ${database === 'server' ? 'a PostgreSQL server' : 'the embedded database'}`,
    ...corpora.flatMap(describeCorpus),
    ...(corpora.length === 0 ? ['', ...NO_DIALOGS] : []),
  ],
});

const initCommand = command({
  usage: 'workspace:init',
  summary: 'Write commented starting points for the settings and a questionnaire',
  examples: ['workspace:init'],
  opensWorkspace: () => false,
  async run({ workspaceOptions }) {
    const { initWorkspace } = await import('@dialometer/pipeline/workspace/init');
    return initWorkspace(workspaceOptions.directory);
  },
  show: (files) => [
    ...Object.values(files).map(
      ({ file, created }) => `${created ? 'Wrote' : 'Kept your'} ${file}`,
    ),
    next(
      ['hits:preview', '--questionnaire', files.questionnaire.file],
      'after editing it, to see it as raters will',
    ),
  ],
});

export const workspaceCommands: Command[] = [demoCommand, initCommand, statusCommand];
