import type { Speaker } from '@dialometer/core/dialog';
import type { Markup } from '@dialometer/core/html';
import { type Localised, pageText } from '@dialometer/core/page-texts';
import { html } from 'hono/html';
import type { ShownTurn } from '../masking/shown-turns.ts';
import { directionOf } from './direction.ts';
import { markdown } from './markdown.ts';
import { MOST_UNFOLDED_CHARACTERS, toolCalls } from './tool-calls.ts';

/** Turns in a row by one speaker. */
interface Run {
  readonly speaker: Speaker;
  readonly turns: ShownTurn[];
}

/** A conversation as chat bubbles, with any `notes` under their turns. It needs `transcriptStyles`. */
export function transcript(
  turns: readonly ShownTurn[],
  localised: Localised = {},
  notes?: ReadonlyMap<ShownTurn, readonly string[]>,
): Markup {
  if (turns.length === 0) return html`<p class="silent">${pageText(localised, 'noTurns')}</p>`;
  return html`<ol class="transcript">${runsOf(turns).map((run) => {
    const own = [...new Set(run.turns.flatMap((turn) => notes?.get(turn) ?? []))];
    return html`<li class="${run.speaker}${own.length > 0 && ' noted'}">${runMarkup(run, localised)}${own.map((note) => html`<small>${note}</small>`)}</li>`;
  })}</ol>`;
}

function runsOf(turns: readonly ShownTurn[]): Run[] {
  const runs: Run[] = [];
  for (const turn of turns) {
    const run = runs.at(-1);
    if (run?.speaker === turn.speaker) run.turns.push(turn);
    else runs.push({ speaker: turn.speaker, turns: [turn] });
  }
  return runs;
}

function runMarkup({ speaker, turns }: Run, localised: Localised): Markup {
  if (speaker === 'tool') return toolCalls(turns, localised);
  const name = pageText(localised, speaker);
  if (speaker !== 'instruction') {
    return html`<b>${name}</b>${turns.map((turn) => bubble(turn, localised))}`;
  }
  const text = turns.map(({ text }) => text).join('\n\n');
  return html`<details${text.length <= MOST_UNFOLDED_CHARACTERS && ' open'}><summary>${name}</summary>${prose(text, localised)}</details>`;
}

function bubble({ speaker, text, audio }: ShownTurn, localised: Localised): Markup {
  const player =
    audio &&
    html`<audio controls preload="none" src="${audio}" aria-label="${pageText(localised, 'recording')}"></audio>`;
  if (!text.trim()) return html`<p class="silent">${pageText(localised, 'noWords')}</p>${player}`;
  // Chat windows format the replies, and show what people type as it is.
  return speaker === 'system'
    ? html`${prose(text, localised)}${player}`
    : html`<p dir="${directionOf(text)}">${text}</p>${player}`;
}

/** Markdown. It needs `transcriptStyles`. */
export function prose(text: string, localised: Localised): Markup {
  return html`<div class="prose" dir="${directionOf(text)}">${markdown(text, pageText(localised, 'image'))}</div>`;
}
