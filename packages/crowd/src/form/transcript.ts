import type { Markup } from '@dialometer/core/html';
import { counted } from '@dialometer/core/phrases';
import { html } from 'hono/html';
import type { ShownTurn } from '../masking/shown-turns.ts';

const SPEAKERS = { user: 'User', system: 'Assistant', human: 'Human agent', tool: 'Tool' };

/** A conversation as chat bubbles. It needs `transcriptStyles`. */
export function transcript(turns: readonly ShownTurn[]): Markup {
  if (turns.length === 0) return html`<p class="silent">This conversation is empty.</p>`;
  return html`<ol class="transcript">${runsOf(turns).map((run) =>
    run[0].speaker === 'tool' ? toolSteps(run) : speech(run),
  )}</ol>`;
}

type Run = [ShownTurn, ...ShownTurn[]];

/** Turns in a row by one speaker. */
function runsOf(turns: readonly ShownTurn[]): Run[] {
  const runs: Run[] = [];
  for (const turn of turns) {
    const run = runs.at(-1);
    if (run?.[0].speaker === turn.speaker) run.push(turn);
    else runs.push([turn]);
  }
  return runs;
}

function speech(run: Run): Markup {
  const { speaker } = run[0];
  return html`<li class="${speaker}"><b>${SPEAKERS[speaker]}</b>${run.map(
    ({ text, audio }) =>
      html`${text.trim() ? html`<p dir="auto">${text}</p>` : html`<p class="silent">(no words)</p>`}${
        audio &&
        html`<audio controls preload="none" src="${audio}" aria-label="Recording of this turn"></audio>`
      }`,
  )}</li>`;
}

function toolSteps(run: Run): Markup {
  return html`<li class="tool"><details><summary>${counted(run.length, 'tool step')}</summary>${run.map(
    ({ text, tool }) => {
      const title = [tool?.name ?? SPEAKERS.tool, tool?.phase, tool?.failed && 'failed'];
      return html`<b>${title.filter(Boolean).join(' · ')}</b><pre>${text}</pre>`;
    },
  )}</details></li>`;
}
