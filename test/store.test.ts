import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { builtInQuestionnaire } from '@dialometer/core/built-in-questionnaires';
import { query } from '@dialometer/pipeline/query';
import { openWorkspace } from '@dialometer/pipeline/workspace/workspace';
import { unnested } from '@dialometer/store/bulk';
import { claimCorpus, listCorpora } from '@dialometer/store/corpora';
import { adoptQuestionnaire, questionnairesOf } from '@dialometer/store/questionnaires';
import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { databaseKinds, type TestWorkspace, testWorkspace } from './support/workspace.ts';

describe.each(databaseKinds)('on the %s database', (kind) => {
  let workspace: TestWorkspace;
  beforeAll(async () => {
    workspace = await testWorkspace(kind);
    await claimCorpus(workspace.db, 'calls');
  });
  afterAll(() => workspace.close());

  test('bulk rows arrive as they were sent', async () => {
    const rows = [
      {
        id: -7,
        share: 0.1 + 0.2,
        good: false,
        text: 'a "b" \\ {c}, 🚌',
        bytes: Buffer.from([0, 255]),
        meta: '{"a_b": [1]}',
      },
      { id: null, share: null, good: null, text: null, bytes: null, meta: null },
    ];
    const columns = {
      id: 'integer',
      share: 'float8',
      good: 'boolean',
      text: 'text',
      bytes: 'bytea',
      meta: 'jsonb',
    };
    const read = (rows) => sql`select * from ${unnested(rows, columns)}`.execute(workspace.db);
    expect((await read(rows)).rows).toEqual([{ ...rows[0], meta: { a_b: [1] } }, rows[1]]);
    expect((await read([])).rows).toEqual([]);
  });

  test('an edit makes a new version, which shares only the questions that raters see unchanged', async () => {
    const { db } = workspace;
    const corpus = await claimCorpus(db, 'calls');
    const original = builtInQuestionnaire('task-success');
    const edited = structuredClone(original);
    edited.questions[0].goodFrom = 5;
    edited.questions[1].prompt = 'Was the user understood?';

    const first = await adoptQuestionnaire(db, corpus.id, original);
    const second = await adoptQuestionnaire(db, corpus.id, edited);
    expect([first.version, second.version]).toEqual([1, 2]);
    const shared = second.questions.map(
      ({ rowId }, index) => rowId === first.questions[index].rowId,
    );
    expect(shared).toEqual([true, false, true, true, true]);

    await adoptQuestionnaire(db, corpus.id, original);
    expect(await questionnairesOf(db, corpus.id)).toEqual([first]);
  });

  test('a query keeps its own column names, and plain values', async () => {
    const result = await query(
      workspace,
      `select count(*), count(name), date '2027-01-02' as a_day from corpora; -- done`,
    );
    expect(result).toEqual({
      columns: ['count', 'count_2', 'a_day'],
      rows: [[1, 1, '2027-01-02']],
    });
  });

  test.each([
    'delete from corpora',
    'select 1; commit; delete from corpora',
    'with gone as (delete from corpora returning *) select * from gone',
    'select * into copy from corpora',
    'copy corpora from stdin',
    "select nextval('corpora_id_seq')",
    'do $$ begin delete from corpora; end $$',
  ])('a query cannot write: %s', async (statement) => {
    await expect(query(workspace, statement)).rejects.toMatchObject({ code: 'invalid-input' });
    expect(await listCorpora(workspace.db)).toHaveLength(1);
  });

  test("a query's settings do not outlive it", async () => {
    await query(workspace, "select set_config('default_transaction_read_only', 'on', false)");
    await expect(claimCorpus(workspace.db, 'later')).resolves.toMatchObject({ name: 'later' });
  });

  test('a database from a newer release is refused', async () => {
    await sql`insert into migrations values ('999-future.sql', '{}')`.execute(workspace.db);
    await expect(openWorkspace(workspace)).rejects.toThrow('newer release');
    expect(existsSync(join(workspace.directory, 'backups'))).toBe(false);
  });
});

test('a server that does not answer is named as the cause, without its password', async () => {
  const failure = await openWorkspace({
    databaseUrl: 'postgres://me:secret@127.0.0.1:1/none',
  }).catch((error) => error);
  expect(failure.message).toContain('Cannot connect to PostgreSQL');
  expect(failure.message + failure.remedy).not.toContain('secret');
});
