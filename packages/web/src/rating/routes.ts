// Every address that we send is relative, so the pages work under any origin and path prefix.

import type { Posted } from '@dialometer/crowd/form/answers';
import { type LinkVisit, start, welcome } from '@dialometer/pipeline/rating/entry';
import { isSecret, newSecret } from '@dialometer/pipeline/rating/secrets';
import type { RatingService } from '@dialometer/pipeline/rating/service';
import { currentWork, relayedRecording, startMore, submit } from '@dialometer/pipeline/rating/work';
import { type Context, Hono } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { endingPage } from './ending-page.ts';
import { guards } from './guards.ts';
import { respond } from './page.ts';
import { problem, turnAway } from './problems.ts';
import { relayRecording } from './recording.ts';
import { type Circumstances, stepPage } from './step-page.ts';
import { welcomePage } from './welcome-page.ts';

const COOKIE = 'dialometer_rater';
const COOKIE_SECONDS = 365 * 24 * 3600;
const TOKEN = ':token{[\\w-]+}';

export function ratingRoutes(service: RatingService): Hono {
  const app = new Hono();
  const guard = guards(service);

  app.get(`/rate/${TOKEN}`, guard, async (c) => {
    const visit = visitOf(c, c.req.param('token'));
    const outcome = await welcome(service, visit);
    if (outcome.kind !== 'welcome') return turnAway(c, outcome);
    keepKey(c, visit.key);
    return respond(c, welcomePage(outcome, visit.key));
  });

  app.post(`/rate/${TOKEN}`, guard, async (c) => {
    const visit = visitOf(c, c.req.param('token'), (await postedTo(c)).key);
    const outcome = await start(service, visit);
    if (outcome.kind !== 'own') return turnAway(c, outcome);
    return c.redirect(`../work/${outcome.token}`, 303);
  });

  async function showWork(c: Context, token: string, circumstances: Circumstances, step?: number) {
    const work = await currentWork(
      service,
      token,
      (step, turn) => `${token}/audio/${step}/${turn}`,
    );
    if (!work) return problem(c, 'unknown');
    if (work.kind === 'ending') return respond(c, endingPage(work, token));
    if (step !== undefined && step !== work.step) return c.redirect(`${token}?repeated`, 303);
    return respond(c, stepPage(work, circumstances), circumstances.faultyForm ? 422 : 200);
  }

  app.get(`/work/${TOKEN}`, guard, (c) =>
    showWork(c, c.req.param('token'), { repeated: c.req.query('repeated') !== undefined }),
  );

  app.post(`/work/${TOKEN}`, guard, async (c) => {
    const token = c.req.param('token');
    const posted = await postedTo(c);
    const step = Number(posted.step);
    const outcome = await submit(service, token, step, posted);
    if (outcome.kind === 'unknown') return problem(c, 'unknown');
    if (outcome.kind === 'incomplete') return showWork(c, token, outcome, step);
    return c.redirect(outcome.kind === 'saved' ? token : `${token}?repeated`, 303);
  });

  app.post(`/work/${TOKEN}/more`, guard, async (c) => {
    const outcome = await startMore(service, c.req.param('token'));
    return outcome.kind === 'own' ? c.redirect(`../${outcome.token}`, 303) : turnAway(c, outcome);
  });

  app.get(`/work/${TOKEN}/audio/:step/:turn`, guard, async (c) => {
    const { token, step, turn } = c.req.param();
    const address = await relayedRecording(service, token, Number(step), Number(turn));
    return address ? relayRecording(c, address) : problem(c, 'unknown');
  });

  return app;
}

async function postedTo(c: Context): Promise<Posted> {
  return Object.fromEntries(new URLSearchParams(await c.req.text()));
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
