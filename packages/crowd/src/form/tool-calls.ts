import type { Markup } from '@dialometer/core/html';
import { type Localised, pageText } from '@dialometer/core/page-texts';
import { html } from 'hono/html';
import type { ShownTurn } from '../masking/shown-turns.ts';

interface ToolCall {
  readonly name: string | undefined;
  readonly call?: ShownTurn;
  result?: ShownTurn;
}

/** Longer calls and instructions are folded, so that they do not bury the conversation. */
export const MOST_UNFOLDED_CHARACTERS = 400;
const DEEPEST_LAYOUT = 5;

/** Tool turns in a row, each call with its result. */
export function toolCalls(turns: readonly ShownTurn[], localised: Localised): Markup {
  const part = (name: 'toolCall' | 'toolResult', turn: ShownTurn | undefined) =>
    turn?.text.trim() &&
    html`<div class="part"><b>${turn.tool?.phase && pageText(localised, name)}</b><div dir="ltr">${laidOut(turn.text)}</div></div>`;

  return html`${paired(turns).map(({ name, call, result }) => {
    const failed = Boolean(call?.tool?.failed || result?.tool?.failed);
    const isShort = `${call?.text ?? ''}${result?.text ?? ''}`.length <= MOST_UNFOLDED_CHARACTERS;
    return html`<details${failed && html` class="failed"`}${isShort && ' open'}><summary>${pageText(localised, 'tool')} ${name && html`<code>${name}</code>`}${failed && html` <strong>${pageText(localised, 'toolFailed')}</strong>`}</summary>${part('toolCall', call)}${part('toolResult', result)}</details>`;
  })}`;
}

/** Calls made at once are answered in their order, so a result goes to the first of its name. */
function paired(turns: readonly ShownTurn[]): ToolCall[] {
  const calls: ToolCall[] = [];
  const unanswered: ToolCall[] = [];
  for (const turn of turns) {
    const { name, phase } = turn.tool ?? {};
    const matches = (open: ToolCall) => !name || !open.name || open.name === name;
    const at = phase === 'result' ? unanswered.findIndex(matches) : -1;
    const [open] = at < 0 ? [] : unanswered.splice(at, 1);
    if (open) {
      open.result = turn;
      continue;
    }
    const added = phase === 'call' ? { name, call: turn } : { name, result: turn };
    calls.push(added);
    if (phase === 'call') unanswered.push(added);
  }
  return calls;
}

/** A string, a placeholder that masking put in place of a number, or a number. */
const JSON_SCALAR = /"(?:[^"\\]+|\\.)*"?|\[[a-z][\w ]*\]|-?\d[\d.eE+-]*/g;

/** JSON as names and values, and anything else as it is. */
function laidOut(text: string): Markup {
  try {
    // As strings, long ids and amounts such as 12.50 keep every digit.
    const quoted = text.replace(JSON_SCALAR, (found) => (found[0] === '"' ? found : `"${found}"`));
    return jsonValue(JSON.parse(quoted), 0);
  } catch {
    return html`<pre>${text}</pre>`;
  }
}

function jsonValue(value: unknown, depth: number): Markup {
  if (!isNested(value)) return html`<bdi>${`${value}` || '""'}</bdi>`;
  const entries = Object.entries(value);
  if (entries.length === 0 || depth === DEEPEST_LAYOUT) return html`${JSON.stringify(value)}`;
  if (!Array.isArray(value)) {
    return html`<dl>${entries.map(
      ([name, inner]) =>
        html`<div${isNested(inner) && html` class="nested"`}><dt>${name}</dt><dd>${jsonValue(inner, depth + 1)}</dd></div>`,
    )}</dl>`;
  }
  return html`<ol>${value.map((inner) => html`<li>${jsonValue(inner, depth + 1)}</li>`)}</ol>`;
}

function isNested(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}
