import { join } from 'node:path';
import { command } from '../command.ts';
import { seedOption } from '../options/common.ts';
import { describeScores, describeSteps } from '../output/demo-summary.ts';
import { suggest } from '../output/lines.ts';

export const demoCommand = command({
  usage: 'demo',
  summary: 'Run the whole job on simulated calls and raters, with no account or network',
  examples: ['demo'],
  options: [seedOption],
  standalone: true,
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
