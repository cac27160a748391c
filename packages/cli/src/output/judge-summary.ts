import { advice, option } from '@dialometer/core/advice';
import { MISSING_OUTCOMES } from '@dialometer/core/judgement';
import { counted, money, numeral, outOf, percent } from '@dialometer/core/phrases';
import type { JudgePlan } from '@dialometer/pipeline/judging/plan';
import type { JudgePreferences } from '@dialometer/pipeline/judging/preferences';
import type { JudgeRun } from '@dialometer/pipeline/judging/run-judge';
import { figureText } from '@dialometer/pipeline/report/score-text';
import { type Line, next } from './lines.ts';
import { titledTable } from './table.ts';

const dollars = (amount: number) =>
  amount > 0 && amount < 0.005 ? 'under $0.01' : money(100 * amount, 'USD');

const NOUNS = { dialog: 'dialog', pair: 'comparison' };

const tokens = ({ input, output }: JudgePlan['estimatedTokens']) =>
  `${numeral(input)} tokens in and ${numeral(output)} out`;

export function describeJudgePlan(plan: JudgePlan): Line[] {
  const { model, endpoint, version, estimatedCost, spentBefore, budget } = plan;
  return [
    `${model} at ${endpoint} (${version === null ? 'a new judge' : `version ${version}`}) will get the masked text of ${counted(plan.dialogs, NOUNS[plan.about])}.`,
    `That is about ${tokens(plan.estimatedTokens)}, without any reasoning.`,
    estimatedCost !== null &&
      `Expected cost: ${dollars(estimatedCost)}. It stops at ${dollars(budget ?? 0)} in all, of which ${dollars(spentBefore ?? 0)} is spent.`,
    `From then on, "run" also sends it new dialogs${budget === null ? '' : ', within that budget'}.`,
  ];
}

export function describeJudgeRun(run: JudgeRun): Line[] {
  if (run.dryRun) return [...describeJudgePlan(run), 'A dry run: nothing was sent.'];
  const { systems, budget, left, cost } = run;
  const noun = NOUNS[run.about];
  const hasGaps = systems.some((system) => MISSING_OUTCOMES.some((outcome) => system[outcome] > 0));
  return [
    `${run.model} (version ${run.version}) judged ${counted(run.judged, `new ${noun}`)}, with ${tokens(run.tokens)}.`,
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
        ? advice`The budget is reached, with ${counted(left, noun)} left. To go on, raise ${option('budgetCents')}.`
        : `The endpoint failed on ${counted(left, noun)}. The same command asks again.`),
    ...(run.preferences ?? []).flatMap(describePreferences),
    '',
    next(run.preferences ? 'systems:score' : 'judge:audit'),
  ];
}

function describePreferences(own: JudgePreferences): Line[] {
  const { question, pairs, systems, consistent, firstSideWins, agreement } = own;
  return [
    ...titledTable(
      `Its view of "${question}", from ${counted(pairs, 'pair')} in both orders. Scores rest on people alone.`,
      ['System', 'Win rate'],
      systems.map(({ system, winRate }) => [system, figureText(winRate, percent)]),
    ),
    `The order changed nothing in ${percent(consistent)} of the pairs, and side A won ${percent(firstSideWins)}.`,
    agreement.pairs > 0 &&
      `Where it and people both name a winner, it is the same in ${outOf(agreement.same, agreement.pairs)}.`,
  ];
}
