import { counted, money, percent } from '@dialometer/core/phrases';
import type { Demo } from '@dialometer/sandbox/demo';
import { table } from './table.ts';

export function describeSteps({ publication, validation, judge, labelling }: Demo): string[] {
  const { dialogs, raters, cost } = publication;
  const { total, excluded } = validation.ratings;
  const price = cost ? `, for ${money(cost.totalCents, cost.currency)}` : '';
  return [
    `Imported ${counted(labelling.dialogs, 'call')} to the two versions.`,
    `Published ${dialogs} of them, drawn at random, to ${raters} raters each${price}.`,
    `Collected ${counted(total, 'rating')} and excluded ${excluded} as careless. Everyone was paid.`,
    `Had a simulated LLM judge read ${counted(judge.judged, 'call')}, and audited it.${judge.findings.map((finding) => `\n   ${finding}`).join('')}`,
    `Learned from both to label the other ${counted(labelling.labels.model, 'call')}.\n   ${labelling.quality.summary}`,
  ];
}

export function describeScores({ systems, conclusion }: Demo): string[] {
  const share = (value: number | null) => (value === null ? '-' : percent(value));
  const rows = systems.map(({ system, dialogs, rated, goodShare, trueShare }) => [
    system,
    dialogs,
    rated,
    share(goodShare.estimate),
    `${share(goodShare.low)} to ${share(goodShare.high)}`,
    percent(trueShare),
  ]);
  return [
    ...table(['System', 'Calls', 'Rated', 'Good calls', '95% interval', 'Simulated truth'], rows),
    '',
    conclusion.headline,
    conclusion.detail,
  ];
}
