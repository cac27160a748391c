import { release } from '@dialometer/core/installation';
import { DEFAULT_WORKSPACE } from '@dialometer/pipeline/workspace/layout';
import { Command as Program } from 'commander';
import type { Command } from './command.ts';
import { backupCommands } from './commands/backups.ts';
import { batchCommands } from './commands/batches.ts';
import { experimentCommands } from './commands/experiments.ts';
import { exportCommands } from './commands/exports.ts';
import { importCommands } from './commands/imports.ts';
import { judgeCommands } from './commands/judge.ts';
import { labellingCommands } from './commands/labelling.ts';
import { ratingPageCommands } from './commands/rating-page.ts';
import { reportCommands, runCommand } from './commands/report.ts';
import { scoreCommands } from './commands/scores.ts';
import { sqlCommand } from './commands/sql.ts';
import { validationCommands } from './commands/validation.ts';
import { workspaceCommands } from './commands/workspace.ts';
import { execute } from './execute.ts';
import { terminalWording } from './output/wording.ts';

/** In the order of the job. */
export const commandGroups: Record<string, readonly Command[]> = {
  'Workspace:': [runCommand, ...workspaceCommands],
  'Import:': importCommands,
  'Get ratings:': [...batchCommands, ...ratingPageCommands],
  'Validate:': validationCommands,
  'Ask an LLM judge:': judgeCommands,
  'Label the rest:': [...labellingCommands, ...experimentCommands],
  'See the answer:': [...scoreCommands, ...reportCommands, ...exportCommands, sqlCommand],
  'Keep it safe:': backupCommands,
};

/** What the first screen of the help shows. */
const ORDINARY_WEEK = [
  'run',
  'status',
  'corpus:import',
  'ratings:import',
  'hits:publish',
  'serve',
  'hits:status',
  'hits:review',
  'systems:score',
  'labels:export',
  'demo',
];

const subcommandTerm = (command: Program) => command.name();

export function createProgram(): Program {
  const program = new Program('dialometer')
    .description('Rate a few dialogs with a crowd, label the rest, and score each system.')
    .version(release)
    .helpCommand(false)
    .showHelpAfterError('Add --help to see the options and an example.')
    .addHelpText(
      'after',
      '\nNew here? Run "dialometer demo". "dialometer help" lists all commands.',
    );

  for (const [heading, commands] of Object.entries(commandGroups)) {
    for (const command of commands) register(program.commandsGroup(heading), command);
  }
  // Commander's own help command would show what --help shows.
  program.command('help [command]', { hidden: true }).action((name?: string) => {
    const command = commandNamed(program, name);
    if (command) command.help();
    program.configureHelp({ subcommandTerm }).help();
  });
  // Last, since commands inherit the help's configuration as they are added.
  return program.configureHelp({
    subcommandTerm,
    visibleCommands: (parent) => ORDINARY_WEEK.flatMap((name) => commandNamed(parent, name) ?? []),
    groupItems: (_, items) =>
      new Map([
        [items[0] instanceof Program ? 'Commands of an ordinary week:' : 'Options:', items],
      ]),
  });
}

function register(program: Program, command: Command): void {
  const subcommand = program.command(command.usage).description(command.summary);
  for (const option of command.options ?? []) subcommand.addOption(option);
  const examples = command.examples.map((example) => `  dialometer ${example}`);
  subcommand
    .option('--workspace <dir>', 'the folder with the settings and the database', DEFAULT_WORKSPACE)
    .option('--json', 'print one JSON value and nothing else')
    .addHelpText('after', ['', 'Examples:', ...examples].join('\n'))
    .action(() =>
      execute(command, {
        args: subcommand.args,
        flags: subcommand.opts(),
        wording: terminalWording(subcommand.name(), (suggested) =>
          scopeCarriedOver(program, subcommand, suggested),
        ),
      }),
    );
}

/** The workspace and scope that the user named, where a suggested command takes and lacks them. */
function scopeCarriedOver(program: Program, current: Program, suggested: readonly string[]) {
  const target = commandNamed(program, suggested[0]);
  return ['workspace', 'corpus', 'questionnaire'].flatMap((name) => {
    const flag = `--${name}`;
    const isNeeded = target && takes(target, flag) && !suggested.includes(flag);
    const isGiven = current.getOptionValueSource(name) === 'cli';
    return isNeeded && isGiven ? [flag, current.getOptionValue(name)] : [];
  });
}

function commandNamed(program: Program, name: string | undefined): Program | undefined {
  return program.commands.find((command) => command.name() === name);
}

function takes(command: Program, flag: string): boolean {
  return command.options.some(({ long }) => long === flag);
}
