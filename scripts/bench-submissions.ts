// Rating submissions beside a bare hono route that does one insert, on the same database. Both
// servers run in a child process, so that the cost of the client does not flatter the ratio.
// Usage: pnpm tsx scripts/bench-submissions.ts [--dialogs-per-hit N]
// TEST_DATABASE_URL adds a PostgreSQL server, in which the benchmark makes a database of its own.

import { fork } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { openWorkspace } from '@dialometer/pipeline/workspace/workspace';
import { simulatedDialogs } from '@dialometer/sandbox/simulated-dialogs';
import { startServer } from '@dialometer/web/server/start-server';
import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import { sql } from 'kysely';
import PQueue from 'p-queue';
import { directBatch, ratingCounts } from '../test/support/direct-batch.ts';
import { filledForm, Rater } from '../test/support/rater.ts';
import { type DatabaseKind, databaseKinds, testWorkspace } from '../test/support/workspace.ts';
import { printTable } from './support/bench.ts';

const CONCURRENCY = 16;
const RATERS = 3;
const SUBMISSIONS_PER_ROUND = 600;
/** The first is a warm-up. */
const ROUNDS = 6;

const { values: flags, positionals } = parseArgs({
  options: { 'dialogs-per-hit': { type: 'string', default: '5' } },
  allowPositionals: true,
});
const DIALOGS_PER_HIT = Number(flags['dialogs-per-hit']);

const agent = new Agent({ keepAlive: true });

async function runServers(directory: string, databaseUrl: string): Promise<void> {
  const workspace = await openWorkspace({ directory, databaseUrl: databaseUrl || undefined });
  await sql`create table bare (id serial primary key, body text)`.execute(workspace.db);
  const app = new Hono().post('/', async (c) => {
    await sql`insert into bare (body) values (${await c.req.text()})`.execute(workspace.db);
    return c.redirect('/', 303);
  });
  const bare = serve({ fetch: app.fetch, port: 0, hostname: '127.0.0.1' });
  const [ours] = await Promise.all([startServer(workspace, { port: 0 }), once(bare, 'listening')]);
  const { port } = bare.address() as AddressInfo;
  process.send!({ ours: ours.url, bare: `http://127.0.0.1:${port}/` });
  await once(process, 'disconnect');
  await workspace.close();
  process.exit();
}

/** One rater's HIT: where its forms go, and what they hold. */
interface Hit {
  readonly url: string;
  readonly forms: string[];
}

async function beginHit(link: string, rater: number): Promise<Hit> {
  // As behind a proxy, so that the limit on arrivals from one address stays out of it.
  const headers = { 'x-forwarded-for': `rater-${rater}` };
  const { url, html } = await new Rater((url, init) => fetch(url, { ...init, headers })).start(
    link,
  );
  const first = `${new URLSearchParams(filledForm(html))}`;
  const forms = Array.from({ length: DIALOGS_PER_HIT }, (_, step) =>
    first.replace('step=0', `step=${step}`).replaceAll('d1q', `d${step + 1}q`),
  );
  return { url, forms };
}

async function post(url: string, form: string): Promise<void> {
  const headers = { 'content-type': 'application/x-www-form-urlencoded' };
  const [response] = await once(
    request(url, { method: 'POST', agent, headers }).end(form),
    'response',
  );
  await text(response);
  if (response.statusCode !== 303) throw new Error(`${url} answered ${response.statusCode}`);
}

async function perSecond(hits: readonly Hit[]): Promise<number> {
  const began = performance.now();
  await new PQueue({ concurrency: CONCURRENCY }).addAll(
    hits.map(({ url, forms }) => async () => {
      for (const form of forms) await post(url, form);
    }),
  );
  return (hits.length * DIALOGS_PER_HIT * 1000) / (performance.now() - began);
}

async function measure(kind: DatabaseKind) {
  const workspace = await testWorkspace(kind);
  const servers = fork(fileURLToPath(import.meta.url), [
    workspace.directory,
    workspace.databaseUrl ?? '',
  ]);
  try {
    const [{ ours, bare }] = await once(servers, 'message');
    const count = (SUBMISSIONS_PER_ROUND * ROUNDS) / RATERS;
    const dialogs = [...simulatedDialogs({ count, seed: 1 })].map(({ dialog }) => dialog);
    const options = { url: ours, raters: RATERS, dialogsPerHit: DIALOGS_PER_HIT };
    const { link } = await directBatch(workspace, 'calls', dialogs, options);

    const rounds = [];
    for (let round = 0; round < ROUNDS; round++) {
      const hits: Hit[] = [];
      while (hits.length < SUBMISSIONS_PER_ROUND / DIALOGS_PER_HIT) {
        hits.push(await beginHit(link, hits.length));
      }
      const bareRate = await perSecond(hits.map((hit) => ({ ...hit, url: bare })));
      const ourRate = await perSecond(hits);
      rounds.push({ bareRate, ourRate, ratio: ourRate / bareRate });
    }
    const counts = await ratingCounts(workspace, 'calls');
    if (counts.some(({ ratings }) => ratings !== RATERS)) throw new Error('Ratings were lost');

    const timed = rounds.slice(1).sort((a, b) => a.ratio - b.ratio);
    const { bareRate, ourRate, ratio } = timed[Math.floor(timed.length / 2)]!;
    const range = `${timed[0]!.ratio.toFixed(2)} to ${timed.at(-1)!.ratio.toFixed(2)}`;
    return [kind, Math.round(ourRate), Math.round(bareRate), ratio.toFixed(2), range];
  } finally {
    servers.disconnect();
    await once(servers, 'exit');
    await workspace.close();
  }
}

const [directory, databaseUrl = ''] = positionals;
if (directory && process.send) await runServers(directory, databaseUrl);
const rows = [];
for (const kind of databaseKinds) rows.push(await measure(kind));
agent.destroy();
console.log(
  `A submission is one dialog's 5 answers, in HITs of ${DIALOGS_PER_HIT}. The median round:`,
);
printTable(['Database', 'Submissions/s', 'Bare inserts/s', 'Ratio', 'Range'], rows);
