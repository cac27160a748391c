// Breaks a paid batch at each of its platform calls in turn, runs the step again, and audits the
// books: no second HIT or study, no double payment, no lost rating. It takes several minutes.
//
//   pnpm tsx scripts/check-crashes.ts [mturk|prolific]

import { once } from 'node:events';
import type { PaidPlatform } from '@dialometer/crowd/platforms/policy';
import type { Fault } from '@dialometer/sandbox/stand-in';
import { campaignOn } from '../test/support/campaign.ts';
import { startCli } from '../test/support/cli.ts';
import { auditedLifeCycle, type Step } from '../test/support/life-cycle.ts';
import { databaseKinds, testWorkspace } from '../test/support/workspace.ts';

const mishaps: { name: string; fault: Fault; kill: boolean }[] = [
  { name: 'reply dropped', fault: 'drop-reply', kill: false },
  { name: 'killed before the call took effect', fault: 'drop-request', kill: true },
  { name: 'killed after the call took effect', fault: 'drop-reply', kill: true },
];

const workspace = await testWorkspace(databaseKinds.at(-1));

/** Hits call number `target` of every step. Says how many steps made that many calls. */
async function runWith(platform: PaidPlatform, mishap: (typeof mishaps)[number], target: number) {
  const campaign = await campaignOn(workspace, platform);
  const { standIn, corpus } = campaign;
  let hit = 0;

  async function disturb({ args, run }: Step) {
    const before = standIn.calls.length;
    const child =
      mishap.kill && startCli(workspace, [...args, '--corpus', corpus], standIn.environment);
    standIn.faults = ({ number }) => {
      if (number !== before + target) return undefined;
      hit++;
      if (child) child.kill('SIGKILL');
      return mishap.fault;
    };
    if (child) {
      const [code, signal] = await once(child, 'exit');
      if (code !== 0 && signal === null) throw new Error(`${args[0]} failed by itself`);
    } else await run().catch(() => {});
    standIn.faults = () => undefined;
  }

  try {
    return { ...(await auditedLifeCycle(workspace, campaign, disturb)), hit };
  } finally {
    await standIn.close();
  }
}

try {
  for (const platform of ['mturk', 'prolific'] as const) {
    if (platform !== (process.argv[2] ?? platform)) continue;
    for (const mishap of mishaps) {
      const total = { calls: 0, inDoubt: 0 };
      for (let target = 1, hit = 1; hit > 0; target++) {
        const result = await runWith(platform, mishap, target);
        hit = result.hit;
        total.calls += hit;
        total.inDoubt += result.inDoubt;
      }
      console.log(
        `${platform}, ${mishap.name}: books agree after ${total.calls} calls; bonuses left to the user: ${total.inDoubt}`,
      );
    }
  }
} finally {
  await workspace.close();
}
