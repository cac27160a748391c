// Breaks a paid batch at each of its platform calls in turn, runs the step again, and audits the
// books: no second HIT or study, no double payment, no lost rating. It takes several minutes,
// and is quicker on the server that TEST_DATABASE_URL names.
//
//   pnpm tsx scripts/check-crashes.ts [mturk|prolific] [part of a line's name, such as "in rounds"]

import { once } from 'node:events';
import type { Fault } from '@dialometer/sandbox/stand-in';
import { campaignOn } from '../test/support/campaign.ts';
import { startCli } from '../test/support/cli.ts';
import {
  auditedLifeCycle,
  auditedRounds,
  inTwoRounds,
  type Step,
} from '../test/support/life-cycle.ts';
import { restorePoint } from '../test/support/restoring.ts';
import { databaseKinds, testWorkspace } from '../test/support/workspace.ts';

interface Mishap {
  name: string;
  fault: Fault;
  kill: boolean;
  /** When the backup is made that then replaces the workspace. */
  backup?: 'before the step' | 'at the kill';
}

const mishaps: Mishap[] = [
  { name: 'reply dropped', fault: 'drop-reply', kill: false },
  { name: 'killed before the call took effect', fault: 'drop-request', kill: true },
  { name: 'killed after the call took effect', fault: 'drop-reply', kill: true },
  {
    name: 'killed, and restored to before the step',
    fault: 'drop-reply',
    kill: true,
    backup: 'before the step',
  },
  {
    name: 'finished, and restored to the call',
    fault: 'drop-request',
    kill: true,
    backup: 'at the kill',
  },
];

const kinds = [
  { name: 'all at once', audited: auditedLifeCycle, options: () => ({}) },
  { name: 'in rounds', audited: auditedRounds, options: inTwoRounds },
];

interface Trial {
  platform: 'prolific' | 'mturk';
  kind: (typeof kinds)[number];
  mishap: Mishap;
}

const workspace = await testWorkspace(databaseKinds.at(-1));

/** Strikes call number `target` of each step that is not `exhausted`, and audits the books. */
async function strike({ platform, kind, mishap }: Trial, target: number, exhausted: Set<number>) {
  const campaign = await campaignOn(workspace, platform, kind.options(platform));
  const { standIn, corpus } = campaign;
  let [step, struck] = [0, 0];

  async function disturb({ args, run }: Step) {
    if (exhausted.has(++step)) return;
    let goBack = mishap.backup === 'before the step' && (await restorePoint(workspace));
    const fatal = standIn.calls.length + target;
    const child =
      mishap.kill && startCli(workspace, [...args, '--corpus', corpus], standIn.environment);
    standIn.faults = ({ number }) => {
      if (number !== fatal) return undefined;
      if (child) child.kill('SIGKILL');
      return mishap.fault;
    };
    if (child) {
      const [code, signal] = await once(child, 'exit');
      if (code !== 0 && signal === null) throw new Error(`${args[0]} failed by itself`);
    } else await run().catch(() => {});
    standIn.faults = () => undefined;
    if (standIn.calls.length < fatal) exhausted.add(step);
    else struck++;
    if (mishap.backup === 'at the kill') {
      goBack = await restorePoint(workspace);
      await run();
    }
    if (goBack) await goBack();
  }

  try {
    const { inDoubt } = await kind.audited(workspace, campaign, disturb);
    return { struck, inDoubt };
  } finally {
    await standIn.close();
  }
}

async function strikeEveryCall(trial: Trial): Promise<string> {
  const exhausted = new Set<number>();
  let [calls, doubts] = [0, 0];
  for (let target = 1; ; target++) {
    const { struck, inDoubt } = await strike(trial, target, exhausted);
    if (struck === 0) return `books agree at ${calls} calls; bonuses left to the user: ${doubts}`;
    calls += struck;
    doubts += inDoubt;
  }
}

try {
  for (const platform of ['mturk', 'prolific'] as const) {
    if (platform !== (process.argv[2] ?? platform)) continue;
    for (const kind of kinds) {
      for (const mishap of mishaps) {
        const name = `${platform}, ${kind.name}, ${mishap.name}`;
        if (!name.includes(process.argv[3] ?? '')) continue;
        console.log(`${name}: ${await strikeEveryCall({ platform, kind, mishap })}`);
      }
    }
  }
} finally {
  await workspace.close();
}
