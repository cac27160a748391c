import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { expect, it, onTestFinished } from 'vitest';
import { cliJson, runCli, startCli } from './support/cli.ts';
import { numberedDialogs } from './support/direct-batch.ts';
import { Rater } from './support/rater.ts';
import { testWorkspace } from './support/workspace.ts';

/** A marketplace whose books are a file beside it. */
const AGENCY = `
import { readFileSync, writeFileSync } from 'node:fs';
const file = new URL('books.json', import.meta.url);
function withBooks(work) {
  const books = JSON.parse(readFileSync(file, 'utf8'));
  const result = work(books);
  writeFileSync(file, JSON.stringify(books));
  return result;
}
const market = {
  account: async () => ({ currency: 'EUR' }),
  find: async () => new Map(),
  create: async ({ places }) => ({ remoteId: 'job', places }),
  offer: async () => {},
  stop: async () => 0,
  read: async () => ({ submissions: withBooks(Object.values) }),
  decide: async ({ id }) => withBooks((books) => (books[id].status = 'approved')),
  prepareBonuses: async (_, [{ submission, cents }]) => async () =>
    withBooks((books) => books[submission.id].bonuses.push({ cents })),
};
export const platforms = [{
  name: 'agency',
  title: 'The agency',
  marketplace: {
    api: { endpoint: 'http://127.0.0.1' },
    hourlyPay: { EUR: { minimum: 1200, fair: 1500 } },
    feeCents: (cents) => Math.ceil(cents / 5),
    connect: async () => market,
  },
  reception: async ({ completionCode }) => ({
    admit: async (query) => withBooks((books) => {
      const rater = query.get('staff');
      books[rater] ??= { id: rater, rater, status: 'submitted', returnRequested: false, bonuses: [] };
      return { admitted: true, rater, submissionId: rater };
    }),
    withdrawn: async () => [],
    exit: () => ({ code: 'AGENCY-' + completionCode }),
  }),
}];
`;

it('recruits and pays through a platform from a module outside the package', async () => {
  const workspace = await testWorkspace();
  onTestFinished(() => workspace.close());
  await importDialogs(workspace, { dialogs: numberedDialogs(2) });
  workspace.write('agency.mjs', AGENCY);
  workspace.write('settings.json', '{"extensions": ["./agency.mjs"]}');
  const books = workspace.write('books.json', '{}');
  const run = (line: string) => cliJson(workspace, line.split(' '));

  const server = startCli(workspace, ['serve', '--port', '0']);
  const exited = once(server, 'exit');
  onTestFinished(async () => void (await (server.kill() && exited)));
  const [line] = await once(createInterface(server.stdout), 'line');
  const [url] = /http:\S+\d/.exec(line)!;
  const { link, cost } = await run(
    `hits:publish --platform agency --sample 2 --raters 1 --minutes 2 --url ${url} --budget 5 --yes`,
  );
  expect(cost).toMatchObject({ currency: 'EUR', rewardCents: 50, totalCents: 60 });

  const rater = new Rater();
  const { html } = await rater.finish(await rater.start(`${link}?staff=ann`));
  expect(html).toContain('AGENCY-');
  await run('hits:review --yes');
  await run('hits:bonus --amount 1 --reason thanks --yes');
  expect(JSON.parse(readFileSync(books, 'utf8')).ann).toMatchObject({
    status: 'approved',
    bonuses: [{ cents: 100 }],
  });

  // Without the module, the books can be read, and nothing can be spent.
  workspace.write('settings.json', '{}');
  expect((await run('hits:status')).batches).toMatchObject([
    { dialogs: { complete: 2 }, spending: { spentCents: 180 } },
  ]);
  expect((await runCli(workspace, ['hits:close'])).stderr).toContain('no platform "agency"');
});
