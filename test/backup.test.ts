import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { labelNewDialogs } from '@dialometer/pipeline/labelling/autolabel';
import { query } from '@dialometer/pipeline/query';
import { backUp } from '@dialometer/pipeline/workspace/back-up';
import { restore } from '@dialometer/pipeline/workspace/restore';
import { openWorkspace } from '@dialometer/pipeline/workspace/workspace';
import { simulatedDialogs } from '@dialometer/sandbox/simulated-dialogs';
import { listCorpora } from '@dialometer/store/corpora';
import { applyMigrations, migrationsAfter } from '@dialometer/store/migrate';
import { startServer } from '@dialometer/web/server/start-server';
import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { Rater } from './support/rater.ts';
import { reportRows } from './support/report-rows.ts';
import { databaseKinds, type TestWorkspace, testWorkspace } from './support/workspace.ts';

/** One backup from each release. They are never made again: users hold the same. */
const released = join(import.meta.dirname, 'fixtures', 'backups');
const oldest = join(released, '0.1.0.jsonl.gz');

const recordsOf = (file: string) =>
  gunzipSync(readFileSync(file))
    .toString()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

describe.each(readdirSync(released))('the backup %s', (name) => {
  const file = join(released, name);
  const workspaces: TestWorkspace[] = [];
  afterAll(async () => {
    for (const workspace of workspaces) await workspace.close();
  });

  async function restored(from: string, kind) {
    const workspace = await testWorkspace(kind);
    workspaces.push(workspace);
    await restore(from, workspace);
    return workspace;
  }

  test('opens whole: every value that it holds is in the database', async () => {
    const workspace = await restored(file, 'embedded');
    const cellsOf = (file: string) =>
      recordsOf(file).flatMap(({ table, columns, rows = [] }) =>
        rows.flatMap((row) => row.map((value, index) => `${table}.${columns[index]} = ${value}`)),
      );
    const kept = new Set(cellsOf((await backUp(workspace)).file));
    expect(cellsOf(file).length).toBeGreaterThan(2000);
    expect(cellsOf(file).filter((cell) => !kept.has(cell))).toEqual([]);
    expect(readFileSync(join(workspace.directory, 'settings.json'), 'utf8')).toContain('masking');
  });

  test('goes to a server and back with the same rows in every view', async () => {
    const [first] = workspaces;
    const second = await restored((await backUp(first)).file, databaseKinds.at(-1));
    const third = await restored((await backUp(second)).file, 'embedded');
    const expected = await reportRows(first);
    // The first release had no judges and no times.
    const empty = Object.keys(expected).filter((view) => expected[view].length === 0);
    expect(empty.filter((view) => file !== oldest || !/judge|trend/.test(view))).toEqual([]);
    expect(await reportRows(second)).toEqual(expected);
    expect(await reportRows(third)).toEqual(expected);
  });

  test('gives the same rows in a new folder as in a workspace that a command has set up', async () => {
    const directory = join(workspaces[0].directory, 'new');
    await restore(file, { directory });
    const fresh = await openWorkspace({ directory });
    const rows = await reportRows(fresh).finally(() => fresh.close());
    expect(rows).toEqual(await reportRows(workspaces[0]));
  });

  test('goes on working: its model labels new dialogs, and an invited rater can rate', async () => {
    const [workspace] = workspaces;
    const [{ dialog }] = simulatedDialogs({ count: 1, seed: 9, idPrefix: 'later-' });
    await importDialogs(workspace, { dialogs: [dialog] });
    const { added, labels } = await labelNewDialogs(workspace, {
      corpus: 'default',
      questionnaire: 'overall-quality',
    });
    expect([added, labels.abstained]).toEqual([1, 0]);

    const server = await startServer(workspace, { port: 0 });
    onTestFinished(server.close);
    const [[token]] = (await query(workspace, 'select token from invitations')).rows;
    const rater = new Rater();
    const end = await rater.finish(await rater.start(`${server.url}/rate/${token}`));
    expect(end.html).toContain('Your ratings are saved');
  });

  test('leaves a workspace that takes new data, and that no restore overwrites', async () => {
    const [workspace] = workspaces;
    const { added } = await importDialogs(workspace, {
      corpus: 'new',
      dialogs: [{ id: 'a', turns: [] }],
    });
    expect(added).toBe(1);
    await expect(restore(file, workspace)).rejects.toThrow('already holds data');
  });
});

describe.each(databaseKinds)('on the %s database', (kind) => {
  let workspace: TestWorkspace;
  beforeAll(async () => {
    workspace = await testWorkspace(kind);
  });
  afterAll(() => workspace.close());

  const zipped = (records) => gzipSync(records.map((record) => JSON.stringify(record)).join('\n'));
  const [header, ...rest] = recordsOf(oldest);

  test.each([
    ['not a whole backup', readFileSync(oldest).subarray(0, -4)],
    ['cut short', zipped([header, ...rest.slice(0, -1)])],
    ['not a whole backup', 'dialog_id,rater_id'],
    ['newer release', zipped([{ ...header, version: 2 }])],
    [
      'newer release',
      zipped([{ ...header, migrations: [...header.migrations, '999-future.sql'] }]),
    ],
  ])('a restore that fails with "%s" writes nothing (%#)', async (cause, content) => {
    await expect(restore(workspace.write('bad.gz', content), workspace)).rejects.toThrow(cause);
    expect(await listCorpora(workspace.db)).toEqual([]);
  });

  test('a restore leaves out the code that the backup names', async () => {
    const module = workspace.write('named.mjs', 'throw new Error("The module ran");');
    const named = { extensions: [module], masking: { builtIn: true } };
    const settings = Buffer.from(JSON.stringify(named)).toString('base64');
    const file = workspace.write('named.gz', zipped([{ ...header, settings }, { end: true }]));
    await restore(file, workspace);
    const opened = await openWorkspace(workspace);
    await opened.close();
    expect(opened.settings).toEqual({ masking: { builtIn: true } });
    expect(workspace.warnings.join()).toContain('named.mjs');
  });

  test('a migration is preceded by a backup, which restores through the same migration', async () => {
    const { db, directory } = workspace;
    const erase = () => sql`drop schema reports, public cascade; create schema public`.execute(db);
    const corpora = async () => (await query(workspace, 'select name from corpora')).rows;
    await erase();
    await applyMigrations(db, migrationsAfter([]).slice(0, 2));
    await sql`insert into corpora (name) values ('older'); create table mine as select 1 as own`.execute(
      db,
    );

    await (await openWorkspace(workspace)).close();
    expect(await corpora()).toEqual([['older']]);
    const file = join(directory, 'backups', readdirSync(join(directory, 'backups')).at(-1));
    expect(recordsOf(file)).toMatchObject([
      { migrations: { length: 2 } },
      { table: 'corpora' },
      { end: true },
    ]);

    await erase();
    await restore(file, workspace);
    expect(await corpora()).toEqual([['older']]);
    expect(await reportRows(workspace)).toHaveProperty('dialogs');
  });
});
