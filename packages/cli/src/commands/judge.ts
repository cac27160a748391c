import { DialometerError } from '@dialometer/core/error';
import type { AuditOptions } from '@dialometer/pipeline/audit/audit-judges';
import { DEFAULT_CONCURRENCY, DEFAULT_JUDGE_SAMPLE } from '@dialometer/pipeline/judging/limits';
import type { JudgeOptions } from '@dialometer/pipeline/judging/run-judge';
import { InvalidArgumentError } from 'commander';
import { type Command, command } from '../command.ts';
import { asking, cents, type Flags, stepOptions } from '../options/batches.ts';
import {
  decimal,
  integer,
  listOption,
  option,
  questionOption,
  scopeOptions,
  yesOption,
} from '../options/common.ts';
import { describeAudit } from '../output/audit-summary.ts';
import { describeJudgePlan, describeJudgeRun } from '../output/judge-summary.ts';
import { readText } from '../read-text.ts';

function price(given: string) {
  const [, input, output] = /^(?:input=)?(\d*\.?\d+), *(?:output=)?(\d*\.?\d+)$/.exec(given) ?? [];
  if (input && output) return { input: Number(input), output: Number(output) };
  throw new InvalidArgumentError('Give two amounts, such as input=0.40,output=1.60.');
}

const runJudgeCommand = command({
  usage: 'judge:run',
  summary: 'Ask an LLM the questions about the rated dialogs and a random sample',
  examples: [
    'judge:run --endpoint http://127.0.0.1:8080/v1 --model local',
    'judge:run --endpoint https://api.openai.com/v1 --model gpt-4.1-mini --price input=0.40,output=1.60 --budget 5 --yes',
  ],
  options: [
    option(
      '--endpoint <url>',
      'an OpenAI-compatible API; its key is in DIALOMETER_JUDGE_API_KEY',
    ).makeOptionMandatory(),
    option('--model <name>', 'the model’s name at that endpoint').makeOptionMandatory(),
    option(
      '--sample <n>',
      `dialogs to draw at random, beside the rated ones (default: ${DEFAULT_JUDGE_SAMPLE})`,
      integer(0),
    ),
    option('--guidance <file>', 'text that tells the judge what matters to you'),
    listOption('--examples <ids>', 'rated dialogs to show it, which then leave audit and scores'),
    option('--price <input=n,output=n>', 'dollars for a million tokens', price),
    option('--budget <amount>', 'the most that this judge may cost, over all its runs', cents),
    option(
      '--concurrency <n>',
      `calls under way at once (default: ${DEFAULT_CONCURRENCY})`,
      integer(1, 1000),
    ),
    option(
      '--max-tokens <n>',
      'the longest reply, with any reasoning (default: follows the number of questions)',
      integer(1),
    ),
    option('--dry-run', 'show the tokens and the cost, and send nothing'),
    yesOption,
    ...scopeOptions,
  ],
  async run(context, options: JudgeOptions & Flags) {
    const { runJudge } = await import('@dialometer/pipeline/judging/run-judge');
    const guidance = options.guidance && (await readText(options.guidance));
    return untilInterrupted(async (signal) =>
      runJudge(await context.workspace(), {
        ...stepOptions(options),
        guidance,
        signal,
        confirm: asking(context, describeJudgePlan),
      }),
    );
  },
  show: describeJudgeRun,
});

const auditCommand = command({
  usage: 'judge:audit [judges...]',
  summary: 'Say how far a judge, or an imported score, can be trusted, and compare several',
  examples: ['judge:audit', 'judge:audit 2 1', 'judge:audit helpfulness --pass-from 70'],
  options: [
    questionOption,
    option('--pass-from <score>', 'the lowest imported score that is a pass', decimal()),
    ...scopeOptions,
  ],
  async run({ workspace, args: judges }, options: AuditOptions) {
    const { auditJudges } = await import('@dialometer/pipeline/audit/audit-judges');
    return auditJudges(await workspace(), { ...options, judges });
  },
  show: describeAudit,
});

/** The first Ctrl-C lets the calls under way finish, since they are paid for. The second kills. */
async function untilInterrupted<Result>(work: (signal: AbortSignal) => Promise<Result>) {
  const controller = new AbortController();
  const remedy = 'Run the same command to go on. What has been judged is kept.';
  const stop = () => controller.abort(new DialometerError('refused', 'Stopped', { remedy }));
  process.once('SIGINT', stop).once('SIGTERM', stop);
  try {
    return await work(controller.signal);
  } finally {
    process.off('SIGINT', stop).off('SIGTERM', stop);
  }
}

export const judgeCommands: Command[] = [runJudgeCommand, auditCommand];
