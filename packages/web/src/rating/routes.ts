// Every address that we send is relative, so the pages work under any origin and path prefix.

import { text } from 'node:stream/consumers';
import type { Posted } from '@dialometer/crowd/form/answers';
import {
  endingPage,
  REDIRECT_SECONDS,
  redirectOf,
  welcomePage,
} from '@dialometer/crowd/form/card-pages';
import type { FormState } from '@dialometer/crowd/form/questions';
import { stepPage } from '@dialometer/crowd/form/step-page';
import { type LinkVisit, start, type TurnedAway, welcome } from '@dialometer/pipeline/rating/entry';
import { isSecret, newSecret } from '@dialometer/pipeline/rating/secrets';
import type { RatingService } from '@dialometer/pipeline/rating/service';
import { relayedRecording, startMore, submit, workAt } from '@dialometer/pipeline/rating/work';
import type { HttpBindings } from '@hono/node-server';
import { type Context, Hono } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { html } from 'hono/html';
import { guards } from './guards.ts';
import { problem, refuse, respond } from './page.ts';
import { relayRecording } from './recording.ts';

const COOKIE = 'dialometer_rater';
const COOKIE_SECONDS = 365 * 24 * 3600;
const TOKEN = ':token{[\\w-]+}';
/** What a link picks up from the sentence around it, or from a panel that tidies addresses. */
const TRAILING_PUNCTUATION = /\/([\w-]+)([/.,;:!)]+)$/;

export function ratingRoutes(service: RatingService): Hono {
  const app = new Hono();
  const guard = guards(service);

  app.get(`/rate/${TOKEN}`, guard, async (c) => {
    const visit = visitOf(c, c.req.param('token'));
    const outcome = await welcome(service, visit);
    if (outcome.kind !== 'welcome') return turnAway(c, outcome);
    keepKey(c, visit.key);
    return respond(c, welcomePage(outcome, html`method="post"`, visit.key));
  });

  app.post(`/rate/${TOKEN}`, guard, async (c) => {
    const visit = visitOf(c, c.req.param('token'), (await postedTo(c)).key);
    const outcome = await start(service, visit);
    if (outcome.kind !== 'own') return turnAway(c, outcome);
    return c.redirect(`../work/${outcome.token}`, 303);
  });

  /** Each step has one address, so that the Back button shows the dialog that it answers. */
  async function showWork(c: Context, token: string, step?: number, refused?: FormState) {
    const work = await workAt(
      service,
      token,
      step,
      (step, turn) => `${token}/audio/${step}/${turn}`,
    );
    if (!work) return problem(c, 'unknown');
    if (work.kind === 'ending') {
      const unsaved = refused !== undefined || c.req.query('unsaved') !== undefined;
      const ending = { ...work, unsaved };
      const onward = redirectOf(ending);
      if (onward) c.header('Refresh', `${REDIRECT_SECONDS}; url=${new URL(onward)}`);
      return respond(c, endingPage(ending, postTo(`${token}/more`)));
    }
    if (work.step !== step) return c.redirect(stepAddress(token, work.step), 303);
    const addressOf = (step: number) => stepAddress(token, step);
    // Without an action, the skip link's fragment would come back and outrank a missed question.
    const links = { form: postTo(addressOf(work.step)), addressOf };
    return respond(
      c,
      stepPage({ ...work, state: refused ?? work.state }, links),
      refused ? 422 : 200,
    );
  }

  app.get(`/work/${TOKEN}`, guard, (c) => {
    const number = c.req.query('step') ?? '';
    return showWork(c, c.req.param('token'), /^[1-9]\d*$/.test(number) ? +number - 1 : undefined);
  });

  app.post(`/work/${TOKEN}`, guard, async (c) => {
    const token = c.req.param('token');
    const posted = await postedTo(c);
    const step = Number(posted.step);
    const outcome = await submit(service, token, step, posted);
    if (outcome.kind === 'unknown') return problem(c, 'unknown');
    if (outcome.kind === 'incomplete') return showWork(c, token, step, outcome.state);
    if (outcome.kind === 'unsaved') return c.redirect(`${token}?unsaved`, 303);
    return c.redirect(outcome.next === undefined ? token : stepAddress(token, outcome.next), 303);
  });

  app.post(`/work/${TOKEN}/more`, guard, async (c) => {
    const token = c.req.param('token');
    const outcome = await startMore(service, token);
    if (outcome.kind === 'own') return c.redirect(`../${outcome.token}`, 303);
    // Whoever is to look again needs an address that can be opened.
    const isWaiting = outcome.kind === 'refused' && outcome.moreLater;
    return isWaiting ? c.redirect(`../${token}`, 303) : turnAway(c, outcome);
  });

  app.get(`/work/${TOKEN}/audio/:step/:turn`, guard, async (c) => {
    const { token, step, turn } = c.req.param();
    const address = await relayedRecording(service, token, Number(step), Number(turn));
    return address ? relayRecording(c, address) : problem(c, 'unknown');
  });

  app.on('GET', ['/rate/*', '/work/*'], (c) => {
    const [, token, extra] = TRAILING_PUNCTUATION.exec(c.req.path) ?? [];
    if (!extra) return problem(c, 'unknown');
    const up = '../'.repeat(extra.split('/').length - 1);
    return c.redirect(`${up}${token}${new URL(c.req.url).search}`);
  });

  return app;
}

function postTo(address: string) {
  return html`method="post" action="${address}"`;
}

function stepAddress(token: string, step: number): string {
  return `${token}?step=${step + 1}`;
}

function turnAway(c: Context, outcome: TurnedAway) {
  return outcome.kind === 'unknown' ? problem(c, 'unknown') : refuse(c, outcome);
}

async function postedTo(c: Context): Promise<Posted> {
  const incoming = (c.env as HttpBindings | undefined)?.incoming;
  // hono would build a web stream around Node's, which takes a quarter of a submission's time here.
  const body = incoming?.readableDidRead === false ? text(incoming) : c.req.text();
  return Object.fromEntries(new URLSearchParams(await body));
}

function visitOf(c: Context, token: string, postedKey?: string): LinkVisit {
  const key = [getCookie(c, COOKIE), postedKey].find(isSecret) ?? newSecret();
  return { token, query: new URL(c.req.url).searchParams, key };
}

function keepKey(c: Context, key: string): void {
  setCookie(c, COOKIE, key, {
    // Without a path, the cookie belongs to the link's folder, whatever prefix a proxy gives it.
    path: undefined,
    maxAge: COOKIE_SECONDS,
    httpOnly: true,
    sameSite: 'Lax',
    secure: c.req.header('x-forwarded-proto') === 'https',
  });
}
