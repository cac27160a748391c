import { once } from 'node:events';
import fs, { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { query } from '@dialometer/pipeline/query';
import { databaseFolder } from '@dialometer/pipeline/workspace/layout';
import { openWorkspace } from '@dialometer/pipeline/workspace/workspace';
import {
  PID_NAME,
  removeDatabase,
  SOCKET_NAME,
  socketFolder,
} from '@dialometer/store/embedded/folder';
import { openPGlite } from '@dialometer/store/embedded/pglite';
import { createRelay } from '@dialometer/store/embedded/relay';
import { sql } from 'kysely';
import pg from 'pg';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { runCliInNewProcess } from './support/cli.ts';
import { testWorkspace } from './support/workspace.ts';

const scratch = fs.mkdtempSync(join(tmpdir(), 'dialometer-test-'));
// Far deeper than a socket path may be.
const directory = join(scratch, 'a folder with a long name, '.repeat(6));
const folder = join(directory, 'database');

beforeAll(async () => (await openWorkspace({ directory })).close());
afterAll(() => fs.rmSync(scratch, { recursive: true }));

const names = async ({ db }) =>
  (await db.selectFrom('corpora').select('name').execute()).map(({ name }) => name);

test('clients that share the backend each get their own results', async () => {
  const clients = await Promise.all([1, 2, 3, 4].map(() => openWorkspace({ directory })));
  await Promise.all(
    clients.map(async ({ db }, client) => {
      const ask = (db, round) =>
        sql`select ${sql.lit(client)} as client, ${round}::int as round`.execute(db);
      for (let round = 0; round < 100; round++) {
        const { rows } = await (client % 2
          ? ask(db, round)
          : db.transaction().execute((db) => ask(db, round)));
        expect(rows).toEqual([{ client, round }]);
        await expect(sql`select 1 / ${0}::int`.execute(db)).rejects.toThrow('division by zero');
      }
    }),
  );
  for (const client of clients) await client.close();
});

test('the owner listens in a private folder, and is gone when its last client has left', async () => {
  const [first, second] = [await openWorkspace({ directory }), await openWorkspace({ directory })];
  expect(fs.statSync(socketFolder(folder)).mode & 0o777).toBe(0o700);
  await first.close();
  expect(fs.existsSync(join(socketFolder(folder), SOCKET_NAME))).toBe(true);
  await second.close();
  expect(fs.existsSync(socketFolder(folder))).toBe(false);
  expect(fs.existsSync(join(folder, 'data', 'postmaster.pid'))).toBe(false);
});

test('a client that vanishes inside a transaction leaves nothing and blocks nobody', async () => {
  const workspace = await openWorkspace({ directory });
  const client = new pg.Client({ host: socketFolder(folder), port: 5432, user: 'postgres' });
  await client.on('error', () => {}).connect();
  await client.query("begin; insert into corpora (name) values ('abandoned')");
  client.connection.stream.destroy();
  expect(await names(workspace)).not.toContain('abandoned');
  await workspace.close();
});

test('after its owner is killed, the next query takes over and finds every commit', async () => {
  const workspace = await openWorkspace({ directory });
  await workspace.db.insertInto('corpora').values({ name: 'committed' }).execute();
  process.kill(Number(fs.readFileSync(join(socketFolder(folder), PID_NAME), 'utf8')), 'SIGKILL');
  await vi.waitFor(async () => expect(await names(workspace)).toContain('committed'), 30_000);
  await workspace.close();
});

test('an endless query that is given up does not block the workspace', async () => {
  const workspace = await openWorkspace({ directory });
  const endless =
    'with recursive up (n) as (select 1 union all select n from up) select max(n) from up';
  const patience = new AbortController();
  const listen = patience.signal.addEventListener.bind(patience.signal);
  patience.signal.addEventListener = (...args) => {
    listen(...args);
    setTimeout(() => patience.abort(), 100);
  };
  await expect(query(workspace, endless, patience.signal)).rejects.toThrow();
  await vi.waitFor(async () => expect(await names(workspace)).toContain('committed'), 30_000);
  await workspace.close();
});

test('every commit reaches the disk', async () => {
  const backend = await openPGlite(join(folder, 'data'));
  const fsync = vi.spyOn(fs, 'fsyncSync');
  for (let commit = 0; commit < 20; commit++) {
    await backend.query('insert into corpora (name) values ($1)', [`durable ${commit}`]);
  }
  expect(fsync.mock.calls.length).toBeGreaterThanOrEqual(20);
  fsync.mockRestore();
  await backend.close();
});

test('on a full disk the client hears why, the backend is given up, and commits stay', async () => {
  const serve = createRelay(await openPGlite(join(folder, 'data')));
  const server = createServer().listen(join(scratch, SOCKET_NAME));
  const served = once(server, 'connection').then(([socket]) =>
    serve(socket).catch((error) => error),
  );
  const client = new pg.Client({ host: scratch, port: 5432, user: 'postgres' });
  await client.on('error', () => {}).connect();

  const write = vi.spyOn(fs, 'writeSync').mockImplementation(() => {
    throw Object.assign(new Error('full'), { code: 'ENOSPC' });
  });
  const failure = await client
    .query("insert into corpora (name) values ('lost')")
    .catch((error) => error);
  write.mockRestore();
  expect(failure.code).toBe('53100');
  expect(await served).toMatchObject({ message: 'The backend has failed' });
  client.connection.stream.destroy();
  server.close();

  const workspace = await openWorkspace({ directory });
  expect(await names(workspace)).toContain('durable 19');
  expect(await names(workspace)).not.toContain('lost');
  await workspace.close();
});

test('files of another PostgreSQL major are refused with a way forward', async () => {
  const other = join(scratch, 'other');
  fs.mkdirSync(join(other, 'database', 'data'), { recursive: true });
  fs.writeFileSync(join(other, 'database', 'data', 'PG_VERSION'), '16\n');
  await expect(openWorkspace({ directory: other })).rejects.toMatchObject({
    message: expect.stringContaining('PostgreSQL 16'),
    remedy: expect.stringContaining('Make a backup'),
  });
});

test('variables that are meant for a server do not reach it', async () => {
  const env = { PGSSLNEGOTIATION: 'direct', PGSSLMODE: 'require', PGOPTIONS: '-c search_path=no' };
  const args = ['sql', 'select count(*) from corpora'];
  expect(await runCliInNewProcess({ directory }, args, env)).toMatchObject({ exitCode: 0 });
});

test('on Windows it asks for WSL or a server', async () => {
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  await expect(
    openWorkspace({ directory }).finally(() => platform.mockRestore()),
  ).rejects.toMatchObject({
    remedy: expect.stringMatching(/WSL.*DATABASE_URL/),
  });
});

test('without its native lock, as on Alpine, only the embedded database fails', async () => {
  const preload = join(scratch, 'no-addons.cjs');
  fs.writeFileSync(preload, 'process.dlopen = () => { throw new Error("No such addon"); };');
  const env = { NODE_OPTIONS: `--require ${preload}` };
  const embedded = await runCliInNewProcess({ directory }, ['status'], env);
  expect(embedded.stderr).toMatch(/does not run on this system\n.*DATABASE_URL/);
  const server = await runCliInNewProcess(
    { directory, databaseUrl: 'postgres://127.0.0.1:1/none' },
    ['status'],
    env,
  );
  expect(server.stderr).toContain('Cannot connect to PostgreSQL');
});

test('a database is removed only once its owner has ended', async () => {
  const workspace = await testWorkspace();
  const folder = databaseFolder(workspace.directory);
  await expect(removeDatabase(folder, 100)).rejects.toThrow('Another command is using');
  expect((await query(workspace, 'select count(*) from dialogs')).rows).toEqual([[0]]);
  await Promise.all([removeDatabase(folder), workspace.db.destroy()]);
  expect(existsSync(folder)).toBe(false);
  await workspace.close();
});
