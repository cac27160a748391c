import type { TurnedAway } from '@dialometer/pipeline/rating/entry';
import type { Context } from 'hono';
import { html } from 'hono/html';
import { exitNote } from './ending-page.ts';
import { cardPage, respond } from './page.ts';

const PROBLEMS = {
  unknown: [404, 'This link leads nowhere', 'Please check that you have copied all of it.'],
  closed: [410, 'This task is closed', 'It is not taking new raters. Thank you for your interest.'],
  full: [
    409,
    'Nothing to rate right now',
    'Every conversation has its raters, or you have rated it already. A place may come free if someone stops.',
  ],
  'name-in-use': [
    409,
    'This participant id is in use',
    'It was used in another browser. Please continue there, or ask the organiser for help.',
  ],
  'too-large': [413, 'That was too much text', 'Please go back and shorten your answers.'],
  'too-many': [429, 'Too many requests', 'Please wait a minute, then reload this page.'],
  failure: [
    503,
    'Something went wrong on our side',
    'The answers that you sent earlier are safe. Please reload this page in a moment.',
  ],
} as const;

export function problem(c: Context, name: keyof typeof PROBLEMS) {
  const [status, title, text] = PROBLEMS[name];
  if (name === 'too-many') c.header('Retry-After', '60');
  return respond(c, cardPage('note', title, html`<p>${text}</p>`), status);
}

export function turnAway(c: Context, outcome: TurnedAway) {
  if (outcome.kind === 'unknown') return problem(c, 'unknown');
  if (outcome.kind === 'not-admitted') {
    return respond(
      c,
      cardPage('note', 'We cannot let you in', html`<p>${outcome.reason}</p>`),
      403,
    );
  }
  const [status, title, text] = PROBLEMS[outcome.refusal];
  const content = outcome.exit
    ? html`<p>That is not your fault. Please complete your submission, so that you can be paid.</p>${exitNote(outcome.exit)}`
    : html`<p>${text}</p>`;
  // The link itself is sound: only an attempt to start fails.
  return respond(c, cardPage('note', title, content), c.req.method === 'POST' ? status : 200);
}
