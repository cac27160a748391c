import { advice, option } from '@dialometer/core/advice';
import { MISSING_OUTCOMES } from '@dialometer/core/judgement';
import { counted, money, numeral } from '@dialometer/core/phrases';
import type { JudgePlan } from '@dialometer/pipeline/judging/plan';
import type { JudgeRun } from '@dialometer/pipeline/judging/run-judge';
import { type Line, next } from './lines.ts';
import { titledTable } from './table.ts';

const dollars = (amount: number) =>
  amount > 0 && amount < 0.005 ? 'under $0.01' : money(100 * amount, 'USD');

const tokens = ({ input, output }: JudgePlan['estimatedTokens']) =>
  `${numeral(input)} tokens in and ${numeral(output)} out`;

export function describeJudgePlan(plan: JudgePlan): Line[] {
  const { model, endpoint, version, estimatedCost, spentBefore, budget } = plan;
  return [
    `${model} at ${endpoint} (${version === null ? 'a new judge' : `version ${version}`}) will get the masked text of ${counted(plan.dialogs, 'dialog')}.`,
    `That is about ${tokens(plan.estimatedTokens)}, without any reasoning.`,
    estimatedCost !== null &&
      `Expected cost: ${dollars(estimatedCost)}. It stops at ${dollars(budget ?? 0)} in all, of which ${dollars(spentBefore ?? 0)} is spent.`,
    `From then on, "run" also sends it new dialogs${budget === null ? '' : ', within that budget'}.`,
  ];
}

export function describeJudgeRun(run: JudgeRun): Line[] {
  if (run.dryRun) return [...describeJudgePlan(run), 'A dry run: nothing was sent.'];
  const { systems, budget, left, cost } = run;
  const hasGaps = systems.some((system) => MISSING_OUTCOMES.some((outcome) => system[outcome] > 0));
  return [
    `${run.model} (version ${run.version}) judged ${counted(run.judged, 'new dialog')}, with ${tokens(run.tokens)}.`,
    budget !== null &&
      `Cost: ${dollars(cost)}. In all, ${dollars(cost + (run.spentBefore ?? 0))} of its budget of ${dollars(budget)} is spent.`,
    ...titledTable(
      'All its answers so far, and the missing ones:',
      ['System', 'Answered', 'Refused', 'Too long', 'Invalid'],
      (hasGaps ? systems : []).map((one) => [
        one.system,
        ...[one.answered, one.refused, one.overlong, one.invalid].map(numeral),
      ]),
    ),
    left > 0 &&
      (run.reachedBudget
        ? advice`The budget is reached, with ${counted(left, 'dialog')} left. To go on, raise ${option('budgetCents')}.`
        : `The endpoint failed on ${counted(left, 'dialog')}. The same command asks again.`),
    '',
    next('judge:audit'),
  ];
}
