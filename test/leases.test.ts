import { closeHits } from '@dialometer/pipeline/batches/close';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { publishHits } from '@dialometer/pipeline/publishing/publish';
import { inviteRaters } from '@dialometer/pipeline/rating/invite';
import { leaseOverview } from '@dialometer/store/rating/lease-overview';
import { createApp } from '@dialometer/web/server/app';
import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { directBatch, numberedDialogs, ratingCounts } from './support/direct-batch.ts';
import { filledForm, hasQuestions, Rater, type Screen } from './support/rater.ts';
import { databaseKinds, type TestWorkspace, testWorkspace } from './support/workspace.ts';

describe.each(databaseKinds)('leases on the %s database', (kind) => {
  let workspace: TestWorkspace;
  let app: ReturnType<typeof createApp>;
  let time = Date.now();
  const now = () => new Date(time);
  const wait = (minutes: number) => {
    time += minutes * 60_000;
  };
  const restart = () => {
    app = createApp(workspace, { now });
  };
  const newRater = () => new Rater((url, init) => app.request(url, init));
  const ratingsIn = async (corpus: string) =>
    (await ratingCounts(workspace, corpus)).map(({ ratings }) => ratings);
  const topicOf = ({ html }: Screen) => /topic (d\d+)/.exec(html)?.[1];
  /** One HIT of two dialogs, with one place. */
  const onePlace = (corpus: string, options = {}) =>
    directBatch(workspace, corpus, numberedDialogs(2), { raters: 1, timeLimit: 30, ...options });

  async function workOf(batch: number) {
    const { rows } = await sql<Record<string, unknown>>`
      select r.external_id as rater, a.work_seconds, checks_shown, checks_failed, invalid_answers,
        array(select distinct value || ' in ' || work_seconds from ratings
          where assignment_id = a.id order by 1) as answers
      from assignments a join raters r on r.id = a.rater_id
      join hit_assignments x on x.assignment_id = a.id join hits h on h.id = x.hit_id
      where h.batch_id = ${batch} order by a.id`.execute(workspace.db);
    return rows;
  }

  beforeAll(async () => {
    workspace = await testWorkspace(kind);
    restart();
  });
  afterAll(async () => {
    await workspace.close();
    expect(workspace.warnings).toEqual([]);
  });

  it('gives no place to a visitor who only opens the link', async () => {
    const { link } = await onePlace('scanned');
    await Promise.all([newRater().open(link), newRater().open(link)]);
    expect(hasQuestions(await newRater().start(link))).toBe(true);
    expect((await newRater().open(link)).html).toContain('Nothing to rate');
  });

  it('times each dialog on the server, and loses nothing in a restart', async () => {
    const { batch, link } = await onePlace('timed', { questionnaire: 'overall-quality' });
    const rater = newRater();
    const first = await rater.start(link);
    wait(1);
    await rater.send(first, { d1q1: '2', seconds: '9999' });
    restart();
    wait(2);
    const second = await rater.start(link);
    expect(second.html).toContain('Conversation 2 of 2');
    expect(await ratingsIn('timed')).toEqual([0, 0]);
    expect((await rater.send(second, { d2q1: '4' })).html).toContain('Thank you');
    expect(await workOf(batch)).toMatchObject([
      { workSeconds: 180, invalidAnswers: 0, answers: ['2 in 60', '4 in 120'] },
    ]);
  });

  it('stores a double click once, and keeps a stale tab from answering the next dialog', async () => {
    const { batch, link } = await onePlace('clicked', {
      raters: 2,
      questionnaire: 'overall-quality',
    });
    const rater = newRater();
    const welcome = await rater.open(link);
    rater.cookie = '';
    const [first, again] = await Promise.all([rater.send(welcome), rater.send(welcome)]);
    expect(again.url).toBe(first.url);
    await rater.send(first, { d1q1: '1' });
    const second = await rater.send(first, { d1q1: '3', d2q1: '3' });
    expect(second.html).toContain('Conversation 2 of 2');
    const endings = await Promise.all([rater.send(second), rater.send(second), rater.send(second)]);
    expect(endings.map(({ html }) => html).join()).not.toContain('not saved');
    expect((await rater.send(first, { d1q1: '2' })).html).toContain('not saved');
    expect(await workOf(batch)).toMatchObject([{ answers: ['3 in 0', '5 in 0'] }]);
  });

  it('lets answers change until the end, at no cost to either dialog’s time', async () => {
    const { batch, link } = await onePlace('changed', {
      questionnaire: 'overall-quality',
      checks: 2,
    });
    const rater = newRater();
    const first = await rater.start(link);
    expect((await rater.open(first.url.replace('step=1', 'step=2'))).url).toBe(first.url);
    wait(1);
    await rater.send(first, { d1q1: '1' });
    wait(2);
    for (const check of ['1', '2']) {
      await rater.send(first, { d1q1: '2', d1q2: check });
      const { html } = await rater.open(first.url);
      expect(html.match(/name="d1q\d" value="\d"(?= required checked)/g)).toEqual([
        'name="d1q1" value="2"',
        `name="d1q2" value="${check}"`,
      ]);
    }
    wait(1);
    await rater.finish(await rater.start(link));
    expect(await workOf(batch)).toMatchObject([
      { workSeconds: 240, answers: ['2 in 120', '5 in 180'] },
    ]);
  });

  it('takes a page that 0.1.0 served, which posts to the address without a step', async () => {
    const { link } = await onePlace('upgraded');
    const rater = newRater();
    const first = await rater.start(link);
    const second = await rater.open(first.url.replace('?step=1', ''), filledForm(first.html));
    expect((await rater.send(second)).html).toContain('Thank you');
  });

  it('asks again for missing or invalid answers, and keeps the others in the form', async () => {
    const { link } = await onePlace('incomplete');
    const rater = newRater();
    const asked = await rater.send(await rater.start(link), { d1q1: '', d1q2: '6', d1q3: '2' });
    expect(asked.status).toBe(422);
    expect(asked.html).toContain('look again at the marked questions');
    expect(asked.html.match(/class="fault">/g)).toHaveLength(2);
    expect(asked.html).toContain('name="d1q3" value="2" required checked');
    expect((await rater.open(asked.url)).html).toContain('Conversation 1 of 2');
  });

  it('gives a drop-out’s place away at a deadline that nothing moves (cases 15, 16)', async () => {
    const { batch, link } = await onePlace('dropped');
    const [slow, next] = [newRater(), newRater()];
    const first = await slow.start(link);
    wait(29);
    await slow.send(first);
    await slow.start(link);
    expect((await next.start(link)).status).toBe(409);
    wait(1);
    await next.finish(await next.start(link));
    expect(await ratingsIn('dropped')).toEqual([1, 1]);

    const told = await slow.open(first.url);
    const { displaced } = await leaseOverview(workspace.db, batch, now());
    expect(displaced).toMatchObject([{ answered: 1, dialogs: 2 }]);
    expect(told.html).toContain(`reference ${displaced[0]!.reference}`);
  });

  it('lets a late rater finish, and uses up free places before theirs', async () => {
    const { batch, link } = await onePlace('late', { raters: 2 });
    const [late, other] = [newRater(), newRater()];
    const first = await late.start(link);
    wait(600);
    await other.start(link);
    expect(await leaseOverview(workspace.db, batch, now())).toMatchObject({
      working: 1,
      overdue: 1,
    });
    expect((await late.finish(first)).html).toContain('Thank you');
    expect(await ratingsIn('late')).toEqual([1, 1]);
  });

  it('gives the completion code to a rater who finishes after losing the place', async () => {
    const { batch, link } = await onePlace('displaced', { completionCode: 'PAY-ME' });
    const [slow, next] = [newRater(), newRater()];
    const last = await slow.send(await slow.start(link));
    wait(31);
    await next.finish(await next.start(link));
    expect((await slow.send(last)).html).toMatch(/your ratings cannot be used.*PAY-ME/s);
    expect(await ratingsIn('displaced')).toEqual([1, 1]);
    const { displaced } = await leaseOverview(workspace.db, batch, now());
    expect(displaced).toMatchObject([{ answered: 2, dialogs: 2 }]);
  });

  it('lets started work finish when the batch closes (case 9)', async () => {
    const { batch, link } = await onePlace('closed', { raters: 2 });
    const rater = newRater();
    await rater.start(link);
    await closeHits(workspace, { batch });
    expect((await newRater().start(link)).status).toBe(410);
    await rater.finish(await rater.start(link));
    expect(await ratingsIn('closed')).toEqual([1, 1]);
  });

  it('never gives a rater a dialog twice, in any batch of a questionnaire (case 17)', async () => {
    const { link } = await onePlace('twice', { raters: 3 });
    const again = (questionnaire: string) =>
      publishHits(workspace, { corpus: 'twice', dialogs: ['d1'], questionnaire });
    const rater = newRater();
    const begun = await rater.start(link);
    const same = (await again('task-success')).link!;
    expect((await rater.start(same)).status).toBe(409);
    expect((await rater.finish(begun)).html).not.toContain('Rate more');
    expect((await rater.start(link)).status).toBe(409);
    expect(topicOf(await rater.start((await again('overall-quality')).link!))).toBe('d1');
  });

  it('mixes in checks, and shows a rater each gold dialog once', async () => {
    const scope = { corpus: 'gold', questionnaire: 'overall-quality' };
    await importDialogs(workspace, { corpus: 'gold', dialogs: numberedDialogs(3) });
    await publishHits(workspace, { ...scope, dialogs: ['d1'] });
    await sql`
      insert into gold_answers (dialog_id, question_id, value)
      select d.id, q.id, 5 from dialogs d join corpora c on c.id = d.corpus_id, questions q
      where c.name = 'gold' and d.external_id = 'd3' and q.questionnaire_name = 'overall-quality'
    `.execute(workspace.db);
    const mix = { dialogs: ['d1', 'd2'], dialogsPerHit: 1, gold: 1, checks: 2 };
    const { batch, link } = await publishHits(workspace, { ...scope, ...mix });

    const rater = newRater();
    const seen: (string | undefined)[] = [];
    let screen = await rater.start(link!);
    while (screen.html.includes('<form')) {
      const label = /choose “(.+)” here/.exec(screen.html)?.[1];
      const right = new RegExp(`value="(\\d)" required><span dir="auto">${label}<`).exec(
        screen.html,
      );
      if (right) seen.push(topicOf(screen));
      // The second check is failed on purpose.
      const answer = seen.length === 2 ? (Number(right?.[1]) % 5) + 1 : right?.[1];
      screen = await rater.send(screen, { d1q2: `${answer}`, d2q2: `${answer}` });
    }
    expect(seen.toSorted()).toEqual(['d1', 'd2', 'd3']);
    expect(await workOf(batch!)).toMatchObject([
      { checksShown: 2, checksFailed: 1 },
      { checksShown: 1, checksFailed: 0 },
    ]);
  });

  it('skips a dialog that was deleted after the work began', async () => {
    const { link } = await onePlace('deleted');
    const rater = newRater();
    const first = await rater.start(link);
    await sql`
      delete from dialogs where external_id <> ${topicOf(first)}
      and corpus_id = (select id from corpora where name = 'deleted')`.execute(workspace.db);
    expect((await rater.send(first)).html).toContain('Thank you');
    expect(await ratingsIn('deleted')).toEqual([1]);
  });

  it('keeps a panel participant’s work and code from someone who types their id', async () => {
    const { batch, link } = await directBatch(workspace, 'panel', numberedDialogs(2), {
      dialogsPerHit: 1,
      participantParam: 'pid',
      completionUrl: 'https://panel.example/done?who={participant}',
    });
    const [owner, other] = [newRater(), newRater()];
    expect((await other.start(link)).status).toBe(403);
    const begun = await owner.start(`${link}?pid=p7`);
    expect((await other.start(`${link}?pid=p7`)).html).toContain('id is in use');
    const done = await owner.finish(begun);
    expect(done.headers.get('refresh')).toBe('3; url=https://panel.example/done?who=p7');
    wait(600);
    expect((await other.start(`${link}?pid=p7`)).html).toContain('id is in use');
    expect((await owner.start(`${link}?pid=p7`)).url).toBe(done.url);
    expect(await workOf(batch)).toMatchObject([{ rater: 'p7' }]);
  });

  it('admits invited raters under their name, from any browser', async () => {
    const { batch, link } = await onePlace('invited', { invitedOnly: true });
    const invited = await inviteRaters(workspace, { batch, names: ['r1', 'r2', 'r1'] });
    expect(await inviteRaters(workspace, { batch, names: ['r2', 'r1'] })).toEqual(invited);
    expect((await newRater().start(link)).status).toBe(403);

    const [phone, laptop] = [newRater(), newRater()];
    await phone.send(await phone.start(invited.invitations[1]!.link));
    const resumed = await laptop.start(invited.invitations[1]!.link);
    expect(resumed.html).toContain('Conversation 2 of 2');
    await laptop.finish(resumed);
    expect(await workOf(batch)).toMatchObject([{ rater: 'r2' }]);

    await expect(inviteRaters(workspace, { batch, names: [' '] })).rejects.toThrow(/name/);
    await closeHits(workspace, { batch });
    await expect(inviteRaters(workspace, { batch, names: ['r3'] })).rejects.toThrow(/is closed/);
  });
});
