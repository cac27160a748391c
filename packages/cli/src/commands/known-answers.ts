import { invalid } from '@dialometer/core/error';
import { counted } from '@dialometer/core/phrases';
import type { InputOptions } from '@dialometer/pipeline/import/input';
import type { ScopeOptions } from '@dialometer/pipeline/scope/scope';
import type { StoredAnswer } from '@dialometer/pipeline/validation/decisions';
import type { ImportedAnswers } from '@dialometer/pipeline/validation/import-answers';
import type { AnswerKind } from '@dialometer/store/validation/known-answers';
import { type Command, type Context, command } from '../command.ts';
import { inputOptions, option, questionOption, scopeOptions } from '../options/common.ts';
import { describeInputReport } from '../output/import-summary.ts';
import { ratingCounts } from '../output/validation-summary.ts';

interface Options extends ScopeOptions, InputOptions {
  readonly question?: string;
  readonly clear?: boolean;
  readonly from?: string;
}

async function storeAnswer(
  kind: AnswerKind,
  { workspace, args }: Context,
  options: Options,
): Promise<StoredAnswer | ImportedAnswers> {
  const [dialog, answer = null] = args;
  const { from, clear = false } = options;
  if (from !== undefined && dialog === undefined && !clear) {
    const { importAnswers } = await import('@dialometer/pipeline/validation/import-answers');
    return importAnswers(await workspace(), { ...options, kind, files: [from] });
  }
  const hasAnswerOrClear = clear ? answer === null : answer !== null;
  if (from !== undefined || dialog === undefined || !hasAnswerOrClear) {
    throw invalid(
      'It is not clear which answer to store',
      'Give a dialog and its answer, a dialog and --clear, or only --from FILE.',
    );
  }
  const { markGold, settleLabel } = await import('@dialometer/pipeline/validation/decisions');
  const step = kind === 'gold' ? markGold : settleLabel;
  return step(await workspace(), { ...options, dialog, answer });
}

function describe({ dialog, question, answer }: StoredAnswer): string {
  return answer === null
    ? `Dialog ${dialog} takes its label for "${question}" from its ratings again.`
    : `Dialog ${dialog} now has the label ${answer} for "${question}".`;
}

function answerCommand(name: string, kind: AnswerKind, summary: string): Command {
  return command({
    usage: `${name} [dialog] [answer]`,
    summary,
    examples: [`${name} c17 4`, `${name} c17 --clear`, `${name} --from answers.csv`],
    options: [
      ...scopeOptions,
      questionOption,
      option('--clear', 'withdraw your answer'),
      option('--from <file>', 'many answers, in a table with the columns dialog_id and value'),
      ...inputOptions,
    ],
    run: (context, options: Options) => storeAnswer(kind, context, options),
    show: (result) => [
      ...('answers' in result
        ? [`Stored ${counted(result.answers, `${kind} answer`)}.`, ...describeInputReport(result)]
        : [describe(result)]),
      ratingCounts(result.validation),
    ],
  });
}

export const knownAnswerCommands: Command[] = [
  answerCommand('labels:settle', 'settled', "Decide a dialog's label yourself"),
  answerCommand('labels:gold', 'gold', "Give a dialog's true answer, to test raters on"),
];
