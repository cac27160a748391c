import { join } from 'node:path';
import { counted, money, percent } from '@dialometer/core/phrases';
import type { Demo } from '@dialometer/sandbox/demo';
import { command } from '../command.ts';
import { seedOption } from '../options/common.ts';
import { suggest } from '../output/lines.ts';
import { table } from '../output/table.ts';

export const demoCommand = command({
  usage: 'demo',
  summary: 'Run the whole job on simulated calls and raters, with no account or network',
  examples: ['demo'],
  options: [seedOption],
  opensWorkspace: () => false,
  async run({ workspaceOptions, reporter }, { seed }: { seed?: number }) {
    const { runDemo } = await import('@dialometer/sandbox/demo');
    return runDemo({ directory: join(workspaceOptions.directory, 'demo'), seed, reporter });
  },
  show: (demo) => [
    'Is version 2 of a bus information line better than version 1? (All of this is simulated.)',
    '',
    ...describeSteps(demo).map((step, index) => `${index + 1}. ${step}`),
    '',
    ...describeScores(demo),
    '',
    `The report: ${demo.report}`,
    suggest('Look around', ['serve', '--workspace', demo.workspace]),
    process.env.npm_lifecycle_event === 'demo' &&
      'In this clone, type "npx pnpm@12" in place of "dialometer".',
  ],
});

function describeSteps({ publication, validation, judge, labelling }: Demo): string[] {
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

function describeScores({ systems, conclusion }: Demo): string[] {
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
