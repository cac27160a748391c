// Servers as teams have them. .ci/check-servers covers TLS and PgBouncer.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { backUp } from '@dialometer/pipeline/workspace/back-up';
import { openWorkspace } from '@dialometer/pipeline/workspace/workspace';
import { claimCorpus } from '@dialometer/store/corpora';
import pg from 'pg';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { runCli } from './support/cli.ts';
import { databaseKinds, scratchDatabase } from './support/workspace.ts';

describe.runIf(databaseKinds.includes('server'))('a server', () => {
  let [directory, databaseUrl] = ['', ''];
  let drop: () => Promise<void>;
  let client: pg.Client;
  beforeEach(async () => {
    directory = mkdtempSync(join(tmpdir(), 'dialometer-test-'));
    ({ url: databaseUrl, drop } = await scratchDatabase());
    client = new pg.Client(databaseUrl);
    await client.connect();
  });
  afterEach(async () => {
    await client.end();
    await drop();
    rmSync(directory, { recursive: true });
  });

  test("keeps another tool's migrations table as it is", async () => {
    await client.query(`create table migrations as select '2024_create_users' as name`);
    await (await openWorkspace({ directory, databaseUrl })).close();
    const workspace = await openWorkspace({ directory, databaseUrl });
    await claimCorpus(workspace.db, 'calls');
    const { rows } = await backUp(workspace).finally(() => workspace.close());
    expect(rows).toMatchObject({ corpora: 1 });
    expect((await client.query('table migrations')).rows).toEqual([{ name: '2024_create_users' }]);
  });

  test('that says it is PostgreSQL 14 is refused before anything is written', async () => {
    await client.query(`
      create function public.current_setting(text) returns text return '140012';
      alter database ${client.database} set search_path = public, pg_catalog`);
    await expect(openWorkspace({ directory, databaseUrl })).rejects.toThrow('runs PostgreSQL 14');
    expect((await client.query(`select from pg_tables where schemaname = 'public'`)).rowCount).toBe(
      0,
    );
  });

  test('that stops a slow statement is named as the cause', async () => {
    await (await openWorkspace({ directory, databaseUrl })).close();
    await client.query(`alter database ${client.database} set statement_timeout = 300`);
    const { stderr } = await runCli({ directory, databaseUrl }, ['sql', 'select pg_sleep(9)']);
    expect(stderr).toMatch(/statement timeout\n.*SET statement_timeout/);
  });
});
