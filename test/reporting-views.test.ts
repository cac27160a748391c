import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '@dialometer/core/installation';
import { collectHits } from '@dialometer/pipeline/batches/collect';
import { type BatchStatus, hitStatus } from '@dialometer/pipeline/batches/status';
import { importRatings } from '@dialometer/pipeline/import/import-ratings';
import { autolabel } from '@dialometer/pipeline/labelling/autolabel';
import { reviewHits } from '@dialometer/pipeline/paying/review';
import { publishHits } from '@dialometer/pipeline/publishing/publish';
import { query } from '@dialometer/pipeline/query';
import { gatherFindings } from '@dialometer/pipeline/report/findings';
import { rankRaters } from '@dialometer/pipeline/validation/details';
import { validateLabels } from '@dialometer/pipeline/validation/validate-labels';
import { startMTurk } from '@dialometer/sandbox/mturk/stand-in';
import { playRaters } from '@dialometer/sandbox/simulated-crowd';
import { defineViews } from '@dialometer/store/migrate';
import { sql } from 'kysely';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { reportedCorpus } from './support/reported-corpus.ts';
import { databaseKinds, type TestWorkspace, testWorkspace } from './support/workspace.ts';

const manual = readFileSync(join(packageRoot, 'docs', 'sql.md'), 'utf8');
const [recipe, ...examples] = Array.from(
  manual.matchAll(/```sql\n(.*?)```/gs),
  (match) => match[1]!,
);

async function payForBatch(workspace: TestWorkspace) {
  const standIn = await startMTurk();
  const { endpoint, environment } = standIn;
  try {
    const { batch } = await publishHits(workspace, {
      platform: 'mturk',
      endpoint,
      environment,
      sample: 10,
      seed: 1,
      confirm: async () => true,
    });
    await playRaters(workspace, {
      batch: batch!,
      standIn,
      trueRating: () => 4,
      seed: 1,
      assignments: 4,
    });
    await collectHits(workspace, { environment });
    await reviewHits(workspace, { environment, yes: true });
  } finally {
    await standIn.close();
  }
}

describe.each(databaseKinds)('the reporting views on the %s database', (kind) => {
  let workspace: TestWorkspace;
  let corpus: Awaited<ReturnType<typeof reportedCorpus>>;
  let views: string[];
  const rows = async (statement: string) => (await query(workspace, statement)).rows;
  const staleViews = async () => {
    const dated = views.filter((view) => !/features|batches|judge/.test(view));
    const stale = dated.map((view) => `select '${view}' from ${view} having bool_or(stale)`);
    return (await rows(stale.join(' union all '))).flat();
  };

  beforeAll(async () => {
    workspace = await testWorkspace(kind);
    corpus = await reportedCorpus(workspace, 'calls');
    await gatherFindings(workspace);
    views = (
      await rows(`select 'reports.' || viewname from pg_views where schemaname = 'reports'`)
    ).flat() as string[];
  });
  afterAll(() => workspace.close());

  it('can be defined again, and describe every view and column', async () => {
    await workspace.db.transaction().execute(defineViews);
    expect(
      await rows(`
        select relname, attname from pg_class c join pg_attribute on attrelid = c.oid
        where relnamespace = 'reports'::regnamespace
          and num_nulls(col_description(c.oid, attnum), obj_description(c.oid)) > 0`),
    ).toEqual([]);
    const listed = Array.from(manual.matchAll(/^\| `(reports\.\w+)`/gm), (match) => match[1]);
    expect(listed.sort()).toEqual(views.toSorted());
  });

  it('agree with validation and auto-labelling', async () => {
    const { ratings, questions } = corpus.validation;
    const { labels, quality, run, method } = corpus.labelling;
    expect(ratings.excluded).toBeGreaterThan(0);
    expect(
      await rows('select count(*), count(*) filter (where used) from reports.ratings'),
    ).toEqual([[ratings.total, ratings.used]]);
    expect(await rows('select question, alpha from reports.agreement')).toEqual(
      questions.map(({ id, alpha }) => [id, alpha]),
    );
    expect(
      await rows('select rater_id, used, quality from reports.raters order by quality, 1'),
    ).toEqual(
      (await rankRaters(workspace)).map(({ rater, used, quality }) => [rater, used, quality]),
    );
    expect(
      await rows('select source, count(*) from reports.dialogs group by 1 order by 1'),
    ).toEqual([
      ['human', labels.human],
      ['model', labels.model],
    ]);
    expect(
      await rows('select run, method, auc, majority_accuracy, current from reports.model_runs'),
    ).toEqual([[run, method, quality.model.auc, quality.majority.accuracy, true]]);
  });

  it('agree with the scores of the report', async () => {
    const { systems, differences } = (await gatherFindings(workspace)).scores;
    const figures = 'good_share, good_share_low, good_share_high';
    const expected = (scores: typeof differences | typeof systems) =>
      scores.map(({ system, goodShare: { estimate, low, high } }) => [system, estimate, low, high]);
    expect(await rows(`select system, ${figures} from reports.system_scores order by 1`)).toEqual(
      expected(systems),
    );
    expect(await rows(`select system, ${figures} from reports.system_differences`)).toEqual(
      expected(differences),
    );
  });

  it('decode stored features exactly', async () => {
    const values = Float32Array.of(0, -1.5, 0.1, 3.4e38, 1e-45, Number.NaN);
    await sql`insert into feature_sets values ('edges@1', '{a,b,c,d,e,f}')`.execute(workspace.db);
    await sql`insert into features select min(id), 'edges@1', ${Buffer.from(values.buffer)} from dialogs`.execute(
      workspace.db,
    );
    const decoded = await rows(
      `select value::float8 from reports.features where feature_set = 'edges@1' order by feature`,
    );
    expect(decoded.flat()).toEqual([...values.slice(0, -1), null]);
  });

  it('show what is older than the ratings until it is run again', async () => {
    expect(await staleViews()).toEqual([]);
    const late = {
      dialogId: corpus.dialogs[0]!.id,
      raterId: 'late',
      question: 'quality',
      value: 1,
    };
    await importRatings(workspace, { ratings: [late] });
    expect(await staleViews()).toHaveLength(views.length - 4);
    await validateLabels(workspace);
    expect((await staleViews()).sort()).toEqual(
      [
        'dialogs',
        'labels',
        'model_runs',
        'question_differences',
        'question_scores',
        'scores',
        'system_differences',
        'system_scores',
        'trend',
      ].map((view) => `reports.${view}`),
    );
    await autolabel(workspace);
    await gatherFindings(workspace);
    // The earlier run stays on record.
    expect(await staleViews()).toEqual(['reports.model_runs']);
  });

  it("agree with a batch's status, and keep its link secret", async () => {
    await payForBatch(workspace);
    const [{ dialogs, places, spending }] = (await hitStatus(workspace)).batches as [BatchStatus];
    const { spentCents, committedCents, hourlyCents } = spending!;
    expect(spentCents * hourlyCents!).toBeGreaterThan(0);
    expect(
      await rows(
        'select dialogs, complete_dialogs, places, finished_places, spent_cents, committed_cents, hourly_cents from reports.batches',
      ),
    ).toEqual([
      [
        dialogs.total,
        dialogs.complete,
        places.total,
        places.finished,
        spentCents,
        committedCents,
        hourlyCents,
      ],
    ]);
    const [[token]] = (await rows('select token from batches')) as [[string]];
    expect(JSON.stringify(await rows('select * from reports.batches'))).not.toContain(token);
  });

  it('answer the ten queries of the manual', async () => {
    expect(examples).toHaveLength(10);
    for (const example of examples) expect(await rows(example), example).not.toEqual([]);
  });

  // The embedded database has no logins.
  if (kind !== 'server') return;

  it("let the manual's role read every view and no table", async () => {
    const url = new URL(workspace.databaseUrl!);
    url.username = `reader_${randomUUID().slice(0, 8)}`;
    url.password = randomUUID();
    const administer = (statements: string) => sql.raw(statements).execute(workspace.db);
    await administer(
      `${recipe!.replaceAll('dialometer_reader', url.username)} alter role ${url.username} password '${url.password}'`,
    );
    const reader = new pg.Client(url.href);
    try {
      await reader.connect();
      for (const view of views) {
        const { rowCount } = await reader.query(`select * from ${view} limit 1`);
        expect(rowCount, view).toBe(view.includes('judge') ? 0 : 1);
      }
      const others = await rows(
        `select oid::regclass::text from pg_class where relnamespace = 'public'::regnamespace and relkind in ('r', 'v')`,
      );
      expect(others.flat()).toContain('transcripts');
      for (const [table] of others)
        await expect(reader.query(`select from ${table}`)).rejects.toThrow('permission denied');
    } finally {
      await reader.end();
      await administer(`drop owned by ${url.username}; drop role ${url.username}`);
    }
  });
});
