import { counted } from '@dialometer/core/phrases';
import type { BackupSummary } from '@dialometer/pipeline/workspace/back-up';
import { type Command, command } from '../command.ts';
import { option } from '../options/common.ts';
import { next } from '../output/lines.ts';

const backupCommand = command({
  usage: 'db:backup',
  summary: 'Write the whole workspace to one file',
  examples: ['db:backup', 'db:backup --out friday.jsonl.gz'],
  options: [
    option(
      '--out <file>',
      "the file to write (default: a dated one in the workspace's backups folder)",
    ),
  ],
  async run(context, options: { out?: string }) {
    const { backUp } = await import('@dialometer/pipeline/workspace/back-up');
    return backUp(await context.workspace(), options);
  },
  show: (summary) => [`Saved ${contentsOf(summary)} to ${summary.file}.`],
});

const restoreCommand = command({
  usage: 'db:restore <file>',
  summary: 'Load a backup into a new workspace, or into the empty database in DATABASE_URL',
  examples: ['db:restore friday.jsonl.gz --workspace restored'],
  opensWorkspace: () => false,
  async run({ args: [file], workspaceOptions }) {
    const { restore } = await import('@dialometer/pipeline/workspace/restore');
    return restore(file as string, workspaceOptions);
  },
  show: (summary) => [`Restored ${contentsOf(summary)}.`, next('status')],
});

function contentsOf({ rows: { dialogs = 0, ratings = 0 } }: BackupSummary): string {
  return `${counted(dialogs, 'dialog')}, ${counted(ratings, 'rating')} and all that goes with them`;
}

export const backupCommands: Command[] = [backupCommand, restoreCommand];
