import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { openBatches } from '@dialometer/pipeline/rating/invite';
import { previewHit } from '@dialometer/pipeline/rating/preview-hit';
import { previewMasking } from '@dialometer/pipeline/rating/preview-masking';
import { resolveCorpus } from '@dialometer/pipeline/scope/choose';
import { listBatches } from '@dialometer/store/batches/batches';
import { dialogRowIds, dialogsByRowId } from '@dialometer/store/dialogs';
import {
  ARRIVALS_PER_MINUTE,
  MAX_BODY_BYTES,
  STEPS_PER_MINUTE,
} from '@dialometer/web/rating/guards';
import { createApp } from '@dialometer/web/server/app';
import { type RunningServer, startServer } from '@dialometer/web/server/start-server';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { campaignOn } from './support/campaign.ts';
import { directBatch, numberedDialogs, ratingCounts } from './support/direct-batch.ts';
import { hasQuestions, Rater } from './support/rater.ts';
import { type TestWorkspace, testWorkspace } from './support/workspace.ts';

const tokenOf = (url: string) => new URL(url).pathname.slice(-22);

const PRIVATE = /nova\b|jo@example|555|secret|caller-9|ticket-77/i;

let workspace: TestWorkspace;
let server: RunningServer;
let link: string;

const recordings = createServer(({ url = '' }, response) => {
  if (url.includes('moved')) return response.writeHead(302, { location: '/nova-2/a.wav' }).end();
  const type = url.endsWith('a.wav') ? 'audio/wav' : 'binary/octet-stream';
  return response.writeHead(200, { 'content-type': type }).end('RIFF');
});

beforeAll(async () => {
  workspace = await testWorkspace();
  server = await startServer(workspace, { port: 0, pathPrefix: '/ratings' });
  await once(recordings.listen(0, '127.0.0.1'), 'listening');
  const folder = `http://127.0.0.1:${(recordings.address() as AddressInfo).port}/nova-2`;
  const dialog = {
    id: 'ticket-77',
    system: 'nova-2',
    user: 'caller-9',
    meta: { plan: 'secret' },
    turns: [
      { speaker: 'instruction', text: 'A secret prompt', audio: `${folder}/prompt.wav` },
      { speaker: 'system', text: 'Hello', audio: `${folder}/a.wav` },
      { speaker: 'system', text: 'Nova 2 here' },
      { speaker: 'user', text: 'I am on 412-555-0134', audio: `${folder}/number.wav` },
      { speaker: 'tool', text: '{"to":"jo@example.com"}', tool: { name: 'nova-2.mail' } },
      { speaker: 'system', text: 'Sent', audio: `${folder}/notes.txt` },
      { speaker: 'system', text: 'Bye', audio: `${folder}/moved.wav` },
      { speaker: 'user', text: 'Thanks', audio: `${folder}/untyped.mp3` },
    ],
  } as const;
  const options = { raters: 20, url: server.url };
  ({ link } = await directBatch(
    workspace,
    'private',
    [{ ...dialog, turns: [...dialog.turns] }],
    options,
  ));
});

afterAll(async () => {
  recordings.close();
  await server.close();
  await workspace.close();
});

describe('privacy', () => {
  it('shows a rater nothing private, and leaves the stored dialog whole', async () => {
    const { html, url } = await new Rater().start(link);
    expect(html).toContain('I am on [phone');
    expect(html.replaceAll(tokenOf(url), '').split('<body>')[1]).not.toMatch(PRIVATE);
    const corpus = await resolveCorpus(workspace, 'private');
    const [stored] = await dialogsByRowId(
      workspace.db,
      await dialogRowIds(workspace.db, corpus.id),
    );
    expect(stored?.turns[3]?.text).toBe('I am on 412-555-0134');
  });

  it('follows an edit of the settings at once, and outlasts a broken one', async () => {
    const rater = new Rater();
    const { url } = await rater.start(
      (await directBatch(workspace, 'edited', numberedDialogs(1), { url: server.url })).link,
    );
    const pageWith = async (patterns: object) => {
      workspace.write('settings.json', JSON.stringify({ masking: { patterns } }));
      return (await rater.open(url)).html;
    };
    expect(await pageWith({ subject: 'topic d1' })).toContain('[subject].');
    expect(await pageWith({ subject: '(' })).toContain('[subject].');
    expect(workspace.warnings.at(-1)).toMatch(/earlier settings.*masking\.patterns\.subject/);
    expect(await pageWith({})).toContain('topic d1.');
  });

  it('relays only the sound that the page offers', async () => {
    const { html, url } = await new Rater().start(link);
    const [, address] = /<audio [^>]*src="([^"]+)"/.exec(html)!;
    expect(await (await fetch(new URL(address!, url))).text()).toBe('RIFF');
    const recording = (turn: number) => fetch(new URL(`${tokenOf(url)}/audio/0/${turn}`, url));
    expect((await recording(7)).status).toBe(200);
    for (const turn of [0, 2, 3, 5, 6, 8]) {
      expect((await recording(turn)).status).toBe(404);
    }
  });

  it('previews a masked HIT without publishing it', async () => {
    const before = await listBatches(workspace.db);
    const out = join(workspace.directory, 'hit.html');
    const { dialogs } = await previewHit(workspace, { corpus: 'private', out, checks: 1 });
    expect(dialogs).toEqual([
      { id: 'ticket-77', system: 'nova-2', gold: false, attentionCheck: true },
    ]);
    const page = readFileSync(out, 'utf8');
    expect(page).toMatch(/I am on \[phone.*To show that you are reading/s);
    expect(page).not.toMatch(PRIVATE);
    expect(await listBatches(workspace.db)).toEqual(before);
  });

  it('previews what masking hides, with the user’s patterns', async () => {
    const settings = { masking: { patterns: { farewell: '\\bbye\\b' } } };
    const { kinds } = await previewMasking({ ...workspace, settings }, { corpus: 'private' });
    expect(kinds.map(({ name }) => name)).toEqual(['assistant', 'phone', 'email', 'farewell']);
    expect(kinds[1]?.examples).toEqual([
      {
        dialog: 'ticket-77',
        found: '412-555-0134',
        shown: expect.stringContaining('I am on [phone'),
      },
    ]);
  });
});

describe('the server', () => {
  it('listens on loopback, and says so when the port is taken', async () => {
    expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/ratings$/);
    const port = Number(new URL(server.url).port);
    await expect(startServer(workspace, { port })).rejects.toThrow(/another program/);
  });

  it('names its own address for a batch that was published without one', async () => {
    const plain = await directBatch(workspace, 'plain', numberedDialogs(1));
    const served = plain.link.replace('http://127.0.0.1:8080', 'http://127.0.0.1:9000');
    const links = (await openBatches(workspace, 'http://127.0.0.1:9000')).map(({ link }) => link);
    expect(links).toEqual(expect.arrayContaining([link, served]));
  });

  it('works behind an HTTPS proxy that strips a prefix', async () => {
    const rater = new Rater((url, init) =>
      fetch(url.replace('https://example.com/team/a', server.url), {
        ...init,
        headers: { ...init.headers, 'x-forwarded-proto': 'https' },
      }),
    );
    const welcome = await rater.open(link.replace(server.url, 'https://example.com/team/a'));
    expect(welcome.headers.get('set-cookie')).toMatch(
      /^[^;]+; Max-Age=\d+; HttpOnly; Secure; SameSite=Lax$/,
    );
    const done = await rater.finish(await rater.send(welcome));
    expect(done.url).toMatch(/^https:\/\/example\.com\/team\/a\/work\//);
    expect(done.html).toContain('Thank you');
  });

  it('sends strict headers, and opens nothing for a wrong token', async () => {
    const work = await new Rater().start(link);
    const swapped = [link.replace('/rate/', '/work/'), work.url.replace('/work/', '/rate/')];
    for (const url of [...swapped, `${link}x`, `${link}%00`, server.url]) {
      const { status, headers } = await new Rater().open(url);
      expect([status, headers.get('cache-control')]).toEqual([404, 'no-store']);
    }
    expect(work.headers.get('content-security-policy')).toMatch(
      /^default-src 'none'; (?!.*unsafe)/,
    );
    expect(work.headers.get('referrer-policy')).toBe('no-referrer');
    expect((await new Rater().send(work, { step: 'x' })).status).toBe(404);
  });

  it('refuses a large body, whether or not its length is declared', async () => {
    const { url } = await new Rater().start(link);
    const text = 'x'.repeat(MAX_BODY_BYTES + 1);
    for (const body of [text, new Blob([text]).stream()]) {
      const init = { method: 'POST', body, duplex: 'half' };
      expect((await fetch(url, init)).status).toBe(413);
    }
  });

  it('limits an address and a rater, without stopping the others in a classroom', async () => {
    const { link } = await directBatch(workspace, 'classroom', numberedDialogs(2));
    let time = 0;
    const app = createApp(workspace, { now: () => new Date(time) });
    const behindProxy = (address: string) =>
      new Rater((url, init) =>
        app.request(
          url,
          {
            ...init,
            headers: { ...init.headers, 'x-forwarded-for': `${Math.random()}, ${address}` },
          },
          { incoming: { socket: { remoteAddress: '127.0.0.1' } } },
        ),
      );
    const repeat = async (times: number, request: () => Promise<{ status: number }>) => {
      for (let done = 0; done < times; done++) await request();
      return (await request()).status;
    };
    const [pupil, noisy] = [behindProxy('192.0.2.1'), behindProxy('192.0.2.1')];
    const [work, noisyWork] = [await pupil.start(link), await noisy.start(link)];

    expect(await repeat(STEPS_PER_MINUTE, () => noisy.open(noisyWork.url, {}))).toBe(429);
    expect(await repeat(ARRIVALS_PER_MINUTE, () => noisy.open(`${link}x`))).toBe(429);
    expect(hasQuestions(await pupil.send(work))).toBe(true);
    expect((await behindProxy('192.0.2.2').open(link)).status).toBe(200);
    time += 60_000;
    expect((await noisy.open(link)).status).toBe(200);
    expect(workspace.warnings.join()).not.toContain('192.0.2');
  });
});

describe('a rater’s language', () => {
  it('is their browser’s on a page that belongs to no questionnaire', async () => {
    const response = await fetch(`${link}x`, { headers: { 'accept-language': 'fr-CA,fr;q=0.9' } });
    expect(await response.text()).toContain('Ce lien ne mène nulle part');
  });

  it('needs its own attention check before one is published', async () => {
    const questions = [{ id: 'voto', prompt: 'Voto?', type: 'interval', min: 1, max: 5 }];
    const publish = (texts: object) =>
      directBatch(workspace, 'italian', numberedDialogs(1), {
        questionnaire: { id: 'it', language: 'it', texts, target: 'voto', questions },
        url: server.url,
        checks: 1,
      });
    await expect(publish({})).rejects.toThrow('no wording in the language "it"');
    const { link } = await publish({ attentionCheck: 'Scelga «{label}».' });
    expect((await new Rater().start(link)).html).toContain('Scelga «');
  });
});

it('sends a panel’s participant without work to its return address', async () => {
  const { link } = await directBatch(workspace, 'quota', numberedDialogs(1), {
    raters: 1,
    participantParam: 'id',
  });
  const settings = { ratingPage: { returnUrl: 'https://panel.example/full?who={participant}' } };
  const app = createApp({ ...workspace, settings });
  const arrive = (id: string) =>
    new Rater((url, init) => app.request(url, init)).start(`${link}?id=${id}`);
  await arrive('first');
  expect((await arrive('abc==')).html).toContain('href="https://panel.example/full?who=abc%3D%3D"');
});

describe('recruits from Prolific', () => {
  it('take over returned work at once, under their own name (cases 3 and 15)', async () => {
    const { corpus, standIn, publish } = await campaignOn(workspace, 'prolific', {
      dialogs: numberedDialogs(2),
    });
    onTestFinished(() => standIn.close());
    await publish({ raters: 1 });
    const { account, environment } = standIn;
    const [study] = account.studies.keys();
    const app = createApp(workspace, { environment });
    const rater = new Rater((url, init) => app.request(url, init));

    const quitter = account.join(study!, 'quitter')!;
    const abandoned = await rater.send(await rater.start(quitter.url));
    quitter.submission.status = 'RETURNED';
    const { url, submission } = account.join(study!, 'replacement')!;
    expect((await rater.start(url.replace('=replacement', '=quitter'))).status).toBe(403);
    const done = await rater.finish(await rater.start(url));
    expect(done.headers.get('refresh')).toContain('/submissions/complete?cc=');
    expect((await rater.start(url)).url).toBe(done.url);

    expect((await rater.send(abandoned)).html).toContain('cannot be used');
    expect((await ratingCounts(workspace, corpus)).map(({ ratings }) => ratings)).toEqual([1, 1]);
    const stored = workspace.db
      .selectFrom('assignments')
      .innerJoin('raters', 'raters.id', 'raterId')
      .select(['key', 'externalId'])
      .where('platform', '=', 'prolific');
    expect(await stored.execute()).toEqual([
      { key: `prolific:${submission.id}`, externalId: 'replacement' },
    ]);

    await (await startServer(workspace, { port: 0, environment: {} })).close();
    expect(workspace.warnings.at(-1)).toMatch(/cannot admit raters.*PROLIFIC_API_TOKEN/);
  });
});
