import { once } from 'node:events';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Dialog } from '@dialometer/core/dialog';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import { mturkForm } from '@dialometer/crowd/platforms/mturk/form';
import { closeHits } from '@dialometer/pipeline/batches/close';
import { importDialogs } from '@dialometer/pipeline/import/import-dialogs';
import { hitForms } from '@dialometer/pipeline/rating/hit-forms';
import { recordPostedWork } from '@dialometer/pipeline/rating/posted-work';
import { previewHit } from '@dialometer/pipeline/rating/preview-hit';
import { batchById } from '@dialometer/store/batches/batches';
import { itemsOfHit, progressOfHits } from '@dialometer/store/batches/hits';
import { questionnaireByRowId } from '@dialometer/store/questionnaires';
import { createApp } from '@dialometer/web/server/app';
import { serve } from '@hono/node-server';
import { sql } from 'kysely';
import type { Browser } from 'puppeteer-core';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { campaignOn } from './support/campaign.ts';
import { directBatch, numberedDialogs } from './support/direct-batch.ts';
import { Rater } from './support/rater.ts';
import { ENGINES, launch, SCREENS, Tab } from './support/rater-browsers.ts';
import { everyItem, only, ratedItems, replayedTasks } from './support/replayed-tasks.ts';
import { type TestWorkspace, testWorkspace } from './support/workspace.ts';

const MARKUP = '<script>alert(1)</script><img src=x onerror=alert(1)> AT&T ]]> 😀';

const NO_SCRIPT = "script-src 'none'";

const REPLY = `## Your options
1. **Refund** to your card
2. A voucher, see [the terms](http://127.0.0.1/terms) or [this](javascript:alert(1))

| Option | Days |
|---|--:|
| Refund | 5 |

\`\`\`
return --label
\`\`\`
![a parcel](http://127.0.0.1/parcel.png) ${MARKUP}`;

const tool = (name: string, phase: 'call' | 'result', text: string, failed = false) =>
  ({ speaker: 'tool', text, tool: { name, phase, failed } }) as const;

const agentDialogs: Dialog[] = ['first', 'second'].map((id) => ({
  id,
  turns: [
    { speaker: 'instruction', text: 'Never promise a date.' },
    { speaker: 'user', text: MARKUP },
    tool('find_order', 'call', '{"item": "kettle"}'),
    tool('refund', 'call', JSON.stringify({ note: MARKUP })),
    tool('find_order', 'result', '{"status": "delivered", "lines": [{"price": 12.50}]}'),
    tool('refund', 'result', 'Error: card expired', true),
    { speaker: 'system', text: REPLY, audio: 'http://127.0.0.1/hello.wav' },
    { speaker: 'user', text: 'jo@example.com هذا هو بريدي' },
    { speaker: 'human', text: 'w'.repeat(300) },
    { speaker: 'user', text: '' },
  ],
}));

const labelled = (...labels: string[]) => labels.map((label, value) => ({ value, label }));
const everyType: Questionnaire = {
  id: 'every-type',
  title: MARKUP,
  instructions: MARKUP,
  target: 'quality',
  questions: [
    {
      id: 'quality',
      prompt: MARKUP,
      type: 'ordinal',
      options: labelled('Poor', 'WWWWWWWWWWWW', 'Fair', 'Fine', '"Good" <b>'),
    },
    {
      id: 'recommend',
      prompt: 'Recommend?',
      type: 'interval',
      min: 0,
      max: 10,
      maxLabel: 'Surely',
    },
    { id: 'share', prompt: 'Share solved', type: 'interval', min: 0, max: 100, goodFrom: 60 },
    {
      id: 'cause',
      prompt: 'Cause?',
      type: 'nominal',
      options: labelled('None', 'long'.repeat(30)),
    },
    { id: 'note', prompt: 'Anything else?', type: 'text' },
  ],
};
/** The keys that answer it: the fifth option, 10, 62.5 and the first option. */
const EVERY_KEY = ['5', 'x', '6', '2', '.', '5', 'Enter', '1'] as const;

let workspace: TestWorkspace;
let url: string;
let stopServer: () => void;
let time = Date.now();
let corpora = 0;
/** Takes the place of the rating pages for one test. */
let otherServer: ((request: Request) => Response | Promise<Response>) | undefined;

const ratingPages = (environment = {}) =>
  createApp(workspace, { environment, now: () => new Date(time) }).fetch;

beforeAll(async () => {
  workspace = await testWorkspace();
  workspace.settings = { ratingPage: { contact: 'study@example.com' } };
  const pages = ratingPages();
  const fetch = (request: Request) => (otherServer ?? pages)(request);
  const server = serve({ fetch, port: 0, hostname: '127.0.0.1' });
  await once(server, 'listening');
  url = `http://127.0.0.1:${server.address().port}`;
  stopServer = () => server.close();
});

afterAll(async () => {
  stopServer();
  await workspace.close();
  expect(workspace.warnings).toEqual([]);
});

async function publish(options = {}, dialogs = agentDialogs) {
  const corpus = `corpus-${++corpora}`;
  const published = await directBatch(workspace, corpus, dialogs, { url, raters: 1, ...options });
  const stored = async () => {
    const { rows } = await sql<{ answers: string }>`
      select string_agg(coalesce(r.value::text, r.text), ' ' order by r.question_id) as answers
      from ratings r join dialogs d on d.id = r.dialog_id join corpora c on c.id = d.corpus_id
      where c.name = ${corpus} group by d.id order by d.id`.execute(workspace.db);
    return rows.map(({ answers }) => answers);
  };
  return { ...published, stored };
}

describe.each(ENGINES)('in %s', (engine) => {
  let browser: Browser | undefined;
  let tab: Tab;
  const errors: string[] = [];

  async function newTab(): Promise<Tab> {
    const page = await browser!.newPage();
    page.on('pageerror', (error) => errors.push(`${error}`));
    page.on('dialog', (dialog) => errors.push(`A script ran: ${dialog.message()}`));
    return new Tab(page);
  }

  const look = async (name: string) => {
    const folder = process.env.TEST_SCREENSHOTS;
    if (folder) await tab.page.screenshot({ path: join(folder, `${engine}-${name}.png`) });
    expect(await tab.flaws(), name).toEqual([]);
  };

  beforeEach(async (test) => {
    if (!browser) {
      browser = await launch(engine, test);
      tab = await newTab();
    }
    otherServer = undefined;
    await tab.page.setViewport(SCREENS.laptop);
    // Firefox reports each script that the test without JavaScript stops.
    return () => expect(errors.splice(0).filter((error) => !error.includes(NO_SCRIPT))).toEqual([]);
  });
  afterAll(() => browser?.close());

  it('asks about each reply under it, and lets raters point at one, by keys alone', async () => {
    const questionnaire = {
      ...everyItem,
      target: 'relevant',
      questions: everyItem.questions.slice(1),
    };
    const { link } = await publish({ questionnaire }, replayedTasks(2, ['v1']));
    await tab.start(link);
    const rated = `v1-${/parcel (\d)/.exec(await tab.text())![1]}`;
    expect(await tab.texts('.reply .prompt')).toHaveLength(2);
    await tab.press('2', '1', 'Enter');
    expect(await tab.texts('.fault')).toEqual(['Choose an answer.']);
    await tab.press('2');
    await look('turns');
    await tab.navigating(() => tab.press('Enter'));
    await tab.navigating(() => tab.page.click('.actions a'));
    expect(await tab.page.$$eval(':checked', (all) => all.map(({ value }) => value))).toEqual([
      '1',
      '0',
      '4',
    ]);
    await tab.next();
    await tab.page.setViewport(SCREENS.phone);
    for (const value of ['1', '2']) await tab.page.click(`.reply [value="${value}"]`);
    await look('turns-phone');
    await tab.page.click('.reply ~ .reply [value="1"]');
    await tab.next();
    const items = (await ratedItems(workspace, `corpus-${corpora}`)).filter(
      ({ dialog }) => dialog === rated,
    );
    expect(items.map(({ turn, answer }) => [turn, answer])).toEqual([
      [2, '1'],
      [4, '0'],
      [null, '4'],
    ]);
  });

  it('shows two dialogs side by side, and stores the choice on the one that was chosen', async () => {
    const dialogs = replayedTasks(1).map((dialog) => ({
      ...dialog,
      turns: [...dialog.turns, ...agentDialogs[0].turns],
    }));
    const { link } = await publish({ questionnaire: only('better') }, dialogs);
    await tab.start(link);
    const sides = await tab.texts('.sides > .card');
    expect([await tab.sees('button'), await tab.sees('.options')]).toEqual([true, true]);
    await look('pair');
    await tab.page.setViewport(SCREENS.phone);
    await look('pair-phone');
    await tab.navigating(() => tab.press(sides[0].includes('on its way') ? '1' : '3', 'Enter'));
    const [{ dialog, other, answer }] = await ratedItems(workspace, `corpus-${corpora}`);
    expect(answer === 'a' ? dialog : other).toBe('v2-1');

    await tab.page.setViewport(SCREENS.laptop);
    await tab.start((await publish({ questionnaire: everyItem }, replayedTasks(1))).link);
    await tab.press('2', '1', '0', '1', '1', '1');
    await look('pair-with-turns');
    await tab.navigating(() => tab.press('2', 'Enter'));
    expect(await ratedItems(workspace, `corpus-${corpora}`)).toHaveLength(7);
  });

  it('Back shows the dialog that was answered, and a correction is stored on it', async () => {
    const { link, stored } = await publish(
      { questionnaire: 'overall-quality' },
      numberedDialogs(3),
    );
    const dialogShown = async () => Number(/topic d(\d)/.exec(await tab.text())![1]) - 1;
    const expected: string[] = [];
    const choose = async (key: '1' | '2' | '3' | '4' | '5') => {
      await tab.page.click(`[type=radio][value="${key}"]`);
      expected[await dialogShown()] = key;
    };
    await tab.start(link);
    const first = await dialogShown();
    await choose('1');
    await tab.next();
    await tab.back();
    expect(await tab.text('.notice')).toContain('change your answers');
    expect([await dialogShown(), await tab.answers()]).toEqual([first, ['1']]);
    await choose('2');
    await tab.next();
    await choose('3');
    await tab.next();

    // A correction also counts when the rater leaves it by the browser's own button.
    await tab.navigating(() => tab.page.click('.actions a'));
    const second = tab.page.url();
    await choose('4');
    await tab.back();
    await expect
      .poll(async () => (await new Rater().open(second)).html)
      .toContain('"4" required checked');
    await choose('5');
    await tab.next();
    expect(await stored()).toEqual(expected);
  });

  it('lays out Markdown and tool calls, and runs or loads nothing of them', async () => {
    await tab.start((await publish({ questionnaire: everyType })).link);
    expect(await tab.texts('.system :is(h3, strong, th, td, pre)')).toEqual([
      'Your options',
      'Refund',
      'Option',
      'Days',
      'Refund',
      '5',
      'return --label\n',
    ]);
    expect(await tab.texts('.system li')).toHaveLength(2);
    expect(await tab.text('.system')).toContain(`Image: a parcel ${MARKUP}`);
    expect((await tab.texts('.user p'))[0]).toBe(MARKUP);
    expect(await tab.page.$$('.transcript :is(a, img, script, [style])')).toEqual([]);

    expect(await tab.texts('.tool details:first-child :is(code, dt, bdi)')).toEqual([
      'find_order',
      'item',
      'kettle',
      'status',
      'delivered',
      'lines',
      'price',
      '12.50',
    ]);
    expect(await tab.texts('.failed :is(summary, bdi, pre)')).toEqual([
      'Tool refund Failed',
      MARKUP,
      'Error: card expired',
    ]);
    expect(await tab.text()).not.toContain('Never promise');
    await look('agent');
  });

  it('shows a reference text and the instruction turns, where the questionnaire asks', async () => {
    const reference = '# Policy\n- Refunds within **30 days**';
    const questionnaire = { ...everyType, reference, showInstructionTurns: true };
    await tab.page.goto((await publish({ questionnaire })).link);
    expect(await tab.text('.prose li')).toBe('Refunds within 30 days');
    await look('welcome');
    await tab.next();
    await tab.page.click('.fold:has(.prose) summary');
    expect(await tab.text('.fold li')).toBe('Refunds within 30 days');
    expect(await tab.text('.instruction')).toContain('Never promise a date.');
    await look('policy');
  });

  it('keeps a typed number from the wheel and from Enter, and reads a decimal comma', async () => {
    const { link, stored } = await publish({ questionnaire: everyType }, numberedDialogs(1));
    await tab.start(link);
    expect(await tab.text('.questions')).toMatch(/10 = Surely.*0 to 100; Higher is better/s);
    await tab.page.click('[name=d1q4]');
    await tab.page.click('[name=d1q1]');
    await tab.page.click('[name=d1q2]');
    await tab.page.click('#d1q3');
    await tab.press('7', '5', '0', 'Enter');
    expect(await tab.text('.fault')).toContain('Enter a number from 0 to 100');
    await tab.press('Backspace', 'Backspace', ',', '5');
    await tab.page.mouse.wheel({ deltaY: 300 });
    await tab.press('Enter');
    expect([await tab.answers(), await stored()]).toEqual([['0', '0', '7,5', '0'], []]);
    await tab.next();
    expect(await stored()).toEqual(['0 0 7.5 0']);
  });

  it('takes six keys for five questions, and keeps Tab and Down from costing the place', async () => {
    const { link, stored } = await publish();
    await tab.start(link);
    await look('five-questions');
    await tab.press('1', '2', '3', '4', '5');
    await tab.navigating(() => tab.press('Enter'));

    await tab.page.evaluate(() => scrollTo(0, 150));
    await tab.press('Tab');
    expect(await tab.page.$eval(':focus', ({ name }) => name)).toBe('d2q1');
    expect(await tab.scrolled()).toBe(150);
    await tab.press('1', 'ArrowDown');
    expect(await tab.scrolled()).toBeGreaterThan(150);
    expect(await tab.answers()).toEqual(['1']);
    await tab.press('2', '3', '4', '5');
    await tab.navigating(() => tab.press('Enter'));
    expect(await stored()).toEqual(['1 2 3 4 5', '1 2 3 4 5']);
  });

  it('ticks several boxes by key or click, keeps them over a reload, and takes none', async () => {
    const { link, stored } = await publish({ questionnaire: 'agent' }, numberedDialogs(2));
    const ticked = () =>
      tab.page.$$eval('[type=checkbox]', (all) =>
        all.flatMap(({ checked }, at) => (checked ? at + 1 : [])),
      );
    await tab.start(link);
    await tab.press('1', '2', '3');
    await tab.press('2', '3', '3');
    await tab.page.click('[type=checkbox][name$=o7]');
    await tab.page.reload();
    expect(await ticked()).toEqual([2, 7]);
    await look('tick-boxes');
    await tab.next();
    expect(await ticked()).toEqual([]);
    await tab.navigating(() => tab.press('3', '3', '3', 'Enter'));
    expect((await stored()).sort()).toEqual(['1 2 3 false; loop', '3 3 3']);
  });

  it.for(['laptop', 'phone'] as const)('fits a %s, with Next always in reach', async (screen) => {
    await tab.page.setViewport(SCREENS[screen]);
    await tab.start((await publish({ questionnaire: everyType, checks: 2 })).link);
    for (const top of [9999, 300, 0]) {
      await tab.page.evaluate((top) => scrollTo(0, top), top);
      expect(await tab.sees('button')).toBe(true);
    }
    const rows = await tab.page.$$eval('.figures .option', (all) =>
      all.map((option) => option.offsetTop),
    );
    expect([rows.length, new Set(rows).size]).toEqual([11, 1]);
    expect(await tab.text('.user p:dir(rtl)')).toMatch(/^\[email/);
    await look(screen);

    await tab.page.$eval('textarea', (box) => box.scrollIntoView());
    await tab.page.click('button');
    expect(await tab.text('.question:first-child legend')).toBe(`${MARKUP}\nChoose an answer.`);
    expect(await tab.sees('.question:first-child legend')).toBe(true);
    await look(`${screen}-missed`);
  });

  it('speaks the questionnaire’s language, and takes its own wording', async () => {
    const questions = [{ id: 'note', prompt: 'Wie gut?', type: 'interval', min: 1, max: 5 }];
    const texts = { finish: 'Fertig!' };
    const questionnaire = { id: 'de', language: 'de-AT', texts, target: 'note', questions };
    await tab.page.goto((await publish({ questionnaire, checks: 1 }, numberedDialogs(1))).link);
    expect(await tab.page.$eval('html', ({ lang }) => lang)).toBe('de-AT');
    expect(await tab.text()).toMatch(/30 Minuten.*Teilnahme ist freiwillig.*Einverstanden/s);
    await tab.next();
    expect(await tab.text()).toMatch(
      /Gespräch 1 von 1.*Nutzer.*wählen Sie hier.*Stimme zu.*Fertig!/s,
    );
    await look('german');
    await tab.press('1', '1');
    await tab.next();
    expect(await tab.text('h1')).toBe('Vielen Dank!');
  });

  it('says how much there is to do, where the code goes, and that a redirect follows', async () => {
    const short = { questionnaire: 'overall-quality', dialogsPerHit: 1 };
    const finish = async (options: object) => {
      await tab.page.goto((await publish({ ...short, ...options }, numberedDialogs(3))).link);
      expect(await tab.text('.facts')).toMatch(/^Conversations\s+1\s/);
      await tab.next();
      await tab.press('4');
      await tab.next();
      return tab.text();
    };
    expect(await finish({})).toMatch(/Left for you to rate\s+2\s+Rate more/);
    expect(await finish({ completionCode: 'C7K2' })).toMatch(/C7K2\s+Copy this code, and enter it/);
    await look('ending');
    expect(await finish({ completionUrl: `${url}/panel` })).toContain('panel in 3 seconds');
    await tab.page.waitForNavigation();
    expect(tab.page.url()).toBe(`${url}/panel`);
  });

  it('gives a rater who is turned away a next step, their panel and someone to write to', async () => {
    const panel = {
      participantParam: 'id',
      completionUrl: 'http://127.0.0.1/credit',
      completionCode: 'C1',
    };
    const { batch, link } = await publish(panel, numberedDialogs(1));
    const expectWayOut = async (address: string, text: RegExp) => {
      await tab.page.goto(address);
      expect(await tab.text()).toMatch(text);
      const links = await tab.page.$$eval('a', (all) => all.map(({ href }) => href));
      expect(links).toEqual(['http://127.0.0.1/', 'mailto:study@example.com']);
    };
    await tab.start(`${link}?id=slow`);
    const lost = tab.page.url();
    time += 3600_000;
    const other = new Rater();
    await other.finish(await other.start(`${link}?id=quick`));

    await expectWayOut(lost, /place has been given up/);
    await expectWayOut(`${link}?id=late`, /try this link again later/);
    await look('full');
    await expectWayOut(`${link}?id=quick`, /already finished.*Open this link there/s);
    await closeHits(workspace, { batch });
    await expectWayOut(`${link}?id=late`, /closed.*nothing more for you to do/s);
  });

  it('keeps unsent answers of a closed tab, cuts no comment, and drops nothing in silence', async () => {
    const { link, stored } = await publish({ questionnaire: everyType }, numberedDialogs(1));
    await tab.start(link);
    await tab.press(...EVERY_KEY);
    const [closed, address] = [tab, tab.page.url()];
    tab = await newTab();
    await closed.page.close();
    await tab.page.goto(address);
    expect(await tab.answers()).toEqual(['4', '10', '62.5', '0']);

    expect(await tab.text('.questions')).toContain('up to 2,000 characters');
    await tab.page.$eval('textarea', (box) => Object.assign(box, { value: 'x'.repeat(2000) }));
    await tab.page.type('textarea', 'y');
    await tab.page.click('button');
    expect(await tab.text('.fault, .count')).toMatch(/at most 2,000 characters.\n2001 \/ 2000/);
    await tab.press('Backspace');

    const secondTab = new Rater();
    await secondTab.send(await secondTab.open(address), { d1q3: '1' });
    await tab.next();
    expect(await tab.text('[role=alert]')).toContain('were not saved');
    expect(await stored()).toEqual(['4 10 1 1']);
    expect(await tab.page.evaluate(() => JSON.stringify(localStorage))).not.toContain('xxx');
  });

  it('takes untidy links and ids, and gives a participant one code in any browser', async () => {
    const panel = { participantParam: 'id', completionCode: 'C1', dialogsPerHit: 1, raters: 2 };
    const { link } = await publish(panel, numberedDialogs(1));
    const [slow, others] = [new Rater(), [new Rater(), new Rater()]];
    const last = await slow.start(`${link}?id=abc==`);
    time += 3600_000;
    for (const [id, other] of others.entries()) await other.start(`${link}?id=${id}`);
    expect((await slow.send(last)).html).toMatch(/cannot be used.*C1/s);
    time += 3600_000;

    await tab.page.goto(`${link}/?id=abc==`);
    expect(await tab.text('h1')).toBe('You have already finished');
    await tab.start(`${link}.?id=def==`);
    expect(await tab.text('h1')).toBe('Conversation 1 of 1');
  });

  it('previews the pages that direct raters get', async () => {
    const corpus = `corpus-${++corpora}`;
    await importDialogs(workspace, { corpus, dialogs: agentDialogs });
    const out = join(workspace.directory, 'preview.html');
    await previewHit(workspace, { corpus, out, sample: 2, questionnaire: 'overall-quality' });
    await tab.page.goto(pathToFileURL(out).href);
    expect(await tab.text()).toMatch(/Time allowed.*I agree/s);
    await tab.page.click('button');
    for (const heading of ['Conversation 1 of 2', 'Conversation 2 of 2']) {
      expect([await tab.text('h1'), await tab.scrolled()]).toEqual([heading, 0]);
      await look('preview');
      await tab.press('3', 'Enter');
    }
    expect(await tab.text('h1')).toBe('Thank you!');
  });

  it('works by keyboard alone and without JavaScript', async () => {
    const pages = ratingPages();
    otherServer = async (request) => {
      const response = await pages(request);
      response.headers.append('Content-Security-Policy', NO_SCRIPT);
      return response;
    };
    const { link, stored } = await publish({ questionnaire: everyType }, agentDialogs.slice(1));
    await tab.page.setViewport(SCREENS.phone);
    await tab.start(link);
    expect(await tab.page.$('.keys')).toBeNull();
    await tab.press('Tab', 'Enter', 'Tab', ' ', 'Tab', 'Tab', '7', ',', '5', 'Enter', 'Tab', ' ');
    expect(await tab.answers()).toEqual(['0', '7,5', '0']);
    await tab.next();
    expect(await tab.text('[role=alert]')).toContain('Not saved yet');
    await expect.poll(() => tab.sees('#d1q2 legend')).toBe(true);
    await tab.press(' ');
    await tab.next();
    expect(await stored()).toEqual(['0 0 7.5 0']);
  });

  it('lets in a participant from Prolific', async () => {
    const { standIn, publish } = await campaignOn(workspace, 'prolific', { dialogs: agentDialogs });
    onTestFinished(() => standIn.close());
    otherServer = ratingPages(standIn.environment);
    await publish({ url });
    const [study] = standIn.account.studies.keys();
    await tab.start(standIn.account.join(study!, `recruit-${engine}`)!.url);
    expect((await tab.texts('.user p'))[0]).toBe(MARKUP);
    await tab.press('1', '2', '3', '4', '5');
    await tab.next();
    // The test stops short of the ending, which would send the browser to the real service.
    expect(await tab.text('h1')).toBe('Conversation 2 of 2');
  });

  it('shows the same form on MTurk, and stores what it posts once', async () => {
    const { db } = workspace;
    const published = await publish({ questionnaire: everyType });
    const batch = await batchById(db, published.batch);
    const questionnaire = await questionnaireByRowId(db, batch.questionnaireId);
    const hitId = (await progressOfHits(db, batch.id))[0]!.id;
    const formOf = await hitForms(workspace, batch.corpusId, questionnaire);
    const body = mturkForm(await formOf(await itemsOfHit(db, hitId)));
    expect(body).not.toContain(']]>');

    // The form is read and cannot be sent: its address is the real service's.
    const headers = {
      'content-type': 'text/html',
      'content-security-policy': "form-action 'none'",
    };
    otherServer = () => new Response(body, { headers });
    await tab.page.goto(`${url}/?assignmentId=ASSIGNMENT_ID_NOT_AVAILABLE`);
    expect(await tab.page.$('button:disabled')).not.toBeNull();
    await tab.page.goto(`${url}/?assignmentId=A1&turkSubmitTo=https://elsewhere.example`);
    await look('mturk');
    await tab.press(...EVERY_KEY, ...EVERY_KEY);
    const { action, fields } = await tab.page.$eval('form', (form) => ({
      action: form.action,
      fields: Object.fromEntries(new FormData(form)),
    }));
    expect([action, fields.assignmentId]).toEqual([
      'https://www.mturk.com/mturk/externalSubmit',
      'A1',
    ]);

    const rater = { platform: 'mturk', externalId: 'W1' } as const;
    const work = { hitId, key: 'A1', rater, fields, workSeconds: 90, submittedAt: new Date() };
    const record = () => recordPostedWork(db, { ...work, questionnaire });
    expect([await record(), await record()]).toEqual([true, false]);
    expect(await published.stored()).toEqual(['4 10 62.5 0', '4 10 62.5 0']);
  });
});
