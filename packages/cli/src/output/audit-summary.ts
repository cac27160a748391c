import { coefficient, numeral, outOf, percent, shortened } from '@dialometer/core/phrases';
import type { Audit, JudgeAudit } from '@dialometer/pipeline/audit/audit-judges';
import type { VerdictAgreement } from '@dialometer/pipeline/audit/figures';
import {
  describeBasis,
  describeComparison,
  describeMissing,
  describeSaving,
  signedBias,
  VERDICT_TITLES,
} from '@dialometer/pipeline/audit/wording';
import { figureText } from '@dialometer/pipeline/report/score-text';
import type { Line } from './lines.ts';
import { table, titledTable } from './table.ts';

export function describeAudit({ question, dialogs, judges, comparisons }: Audit): Line[] {
  return [
    ...judges.flatMap((judge, at) => [
      at > 0 && '',
      `${judge.name}, on "${question}": ${VERDICT_TITLES[judge.verdict].toLowerCase()}.`,
      `It answered on ${outOf(judge.judged, dialogs)} dialogs, and is set against people on ${numeral(judge.audited)}.`,
      ...judge.findings,
      ...describeBasis(judge),
      '',
      ...systemsTable(judge),
      ...(judge.audited > 0 ? againstPeople(judge) : []),
    ]),
    comparisons.length > 0 && '',
    ...comparisons.map(describeComparison),
  ];
}

function systemsTable({ systems, biasUnit }: JudgeAudit): string[] {
  const hasGaps = systems.some(describeMissing);
  return table(
    [
      'System',
      'Judged',
      'Its pass rate',
      'Corrected',
      'Kinder than people by',
      ...(hasGaps ? ['Missing'] : []),
    ],
    systems.map((one) => [
      one.system,
      numeral(one.judged),
      figureText(one.passRate, percent),
      figureText(one.corrected, percent),
      figureText(one.bias, (bias) => signedBias(bias, biasUnit)),
      describeMissing(one),
    ]),
  );
}

function againstPeople(judge: JudgeAudit): Line[] {
  const { agreement, confusion, lengthBias, biasUnit, disagreements } = judge;
  const often = ({ share, kappa }: VerdictAgreement) =>
    `${percent(share)} of the time${kappa === null ? '' : ` (kappa ${coefficient(kappa)})`}`;
  const forLength = figureText(lengthBias, (bias) => signedBias(bias, biasUnit));
  return [
    '',
    agreement.judge !== null &&
      `On good or bad, it agrees with a person ${often(agreement.judge)}.`,
    agreement.people
      ? `Two people agree ${often(agreement.people)}.`
      : 'None of these dialogs has two ratings, so how far people agree is unknown.',
    lengthBias !== null && `On replies twice as long, it is kinder by ${forLength}.`,
    describeSaving(judge),
    '',
    ...table(
      ['', 'Judge says good', 'Judge says bad'],
      Object.entries(confusion).map(([label, { good, bad }]) => [`People say ${label}`, good, bad]),
    ),
    ...titledTable(
      'Disagreements worth reading:',
      ['Dialog', 'System', 'People', 'Judge', 'Its reason'],
      disagreements.map(({ dialog, system, people, judge, reason }) => [
        dialog,
        system,
        shortened(people.join(' '), 20),
        +judge.toPrecision(3),
        shortened(reason ?? '-', 160),
      ]),
    ),
  ];
}
