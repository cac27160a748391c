// Spans become traces, and each trace one exchange of its session.

import { advice, option } from '@dialometer/core/advice';
import { groupBy } from '@dialometer/core/collections';
import { isUserTurn, type Turn, withoutInstructions } from '@dialometer/core/dialog';
import { invalid } from '@dialometer/core/error';
import type { ImportLog } from '../input/import-log.ts';
import { parseIfJson } from '../input/json-values.ts';
import type { ReadContext } from '../input/read-files.ts';
import { textFrom } from '../input/values.ts';
import { userFields } from './about.ts';
import { resultOf } from './content.ts';
import { joinedMeta, mergedMeta } from './meta.ts';
import { innerPayloadOf, isNull, payloadOf } from './payloads.ts';
import type { Draft, Part, Payload, Span, SpanHeader } from './piece.ts';
import type { Speakers } from './speakers.ts';

/** As the log has them. `name` and `failed` matter only for a tool's span. */
interface Logged {
  readonly input: unknown;
  readonly output: unknown;
  readonly name: unknown;
  readonly failed: boolean;
}

export function spanOf(
  header: SpanHeader,
  about: Omit<Draft, 'turns'>,
  logged: Logged,
  speakers: Speakers,
  context: ReadContext,
): Span {
  const { traceId, spanId, parentId, role, start, end } = header;
  const draft = Object.assign(about, { turns: [] });
  const spanWith = (input: Payload, output: Payload): Span => ({
    kind: 'span',
    traceId,
    spanId,
    parentId,
    role,
    start,
    end,
    draft,
    input,
    output,
  });
  if (role === 'tool') return spanWith({ turns: [] }, { turns: toolTurnsOf(logged) });
  const read = parentId === undefined ? payloadOf : innerPayloadOf;
  const input = read(logged.input, 'input', speakers, context);
  const output = read(logged.output, 'output', speakers, context);
  if (output.unread && role === 'model') {
    const structured: Turn = { speaker: 'system', text: textFrom(parseIfJson(logged.output)) };
    return spanWith(input, { turns: [structured] });
  }
  return spanWith(input, output);
}

function toolTurnsOf(logged: Logged): Turn[] {
  const name = textFrom(logged.name).replace(/^(execute_tool|running tool:) /, '') || undefined;
  const input = textFrom(parseIfJson(logged.input));
  const call: Turn = { speaker: 'tool', text: input, tool: { name, phase: 'call' } };
  const { text, failed } = resultOf({ is_error: logged.failed }, parseIfJson(logged.output));
  if (!failed && isNull(logged.output)) return [call];
  return [call, { speaker: 'tool', text, tool: { name, phase: 'result', failed } }];
}

/** None for a trace in which nothing is said, such as a health check's. */
export function exchangeOf(unordered: readonly Span[], note: ImportLog['note']): Part | undefined {
  const once = new Map(unordered.map((span) => [span.spanId ?? span, span]));
  const spans = [...once.values()].sort((a, b) => (a.start ?? 0) - (b.start ?? 0));
  const { traceId, start } = spans[0] as Span;
  const leading = leadingSpans(spans);
  const { turns, meta } = threadOf(leading, start ?? 0);
  const inner = spans.filter((span) => !leading.includes(span));
  if (inner.length > 0) note('Steps inside a trace gave only their tool calls');

  const asked = turns.findLastIndex(isUserTurn);
  const own = turns.slice(asked + 1);
  const reply = inner.length > 0 ? withTools(own, inner) : own;
  if (!reply.some(isReply)) reply.push(...lastModelReply(inner));
  if (!reply.some(isReply)) {
    const mayHoldReply = ({ parentId, role }: Span) => !parentId || role === 'model';
    refuseUnread(leading.length > 0 ? leading : spans.filter(mayHoldReply));
  }
  if (asked < 0) refuseUnread(leading.filter(({ input }) => input.unread));
  if (asked < 0 && !reply.some(isReply))
    return void note('Traces with neither input nor output were left out');

  const drafts = spans.map(({ draft }) => draft);
  const draft = {
    id: drafts.find(({ id }) => id !== undefined)?.id ?? traceId,
    system: drafts.find(({ system }) => system !== undefined)?.system,
    task: drafts.find(({ task }) => task !== undefined)?.task,
    ...userFields(drafts.map(({ user }) => user)),
    aliases: drafts.some(({ id }) => id !== undefined) ? [traceId] : undefined,
    ratings: drafts.find(({ ratings }) => ratings)?.ratings,
    scores: drafts.find(({ scores }) => scores)?.scores,
    meta: mergedMeta(...drafts.map(({ meta }) => meta).reverse(), meta),
    turns: [...turns.slice(0, asked + 1), ...reply],
  };
  const time = start === undefined ? undefined : [start];
  return { kind: 'part', draft, time, recordId: traceId, repeatsHistory: true };
}

function isReply({ speaker, text }: Turn): boolean {
  return speaker === 'system' && text !== '';
}

function lastModelReply(spans: readonly Span[]): Turn[] {
  const last = spans.findLast(({ role, output }) => role === 'model' && output.turns.some(isReply));
  return last?.output.turns.filter(isReply) ?? [];
}

function refuseUnread(spans: readonly Span[]): void {
  const fault = spans.map(({ input, output }) => input.fault ?? output.fault).find(Boolean);
  if (fault) throw invalid(fault, 'Correct the span, or export it whole.');
  const unread = (['input', 'output'] as const).flatMap((side) => {
    const path = spans.find((span) => span[side].unread)?.[side].unread;
    return path ? [[side, path]] : [];
  });
  if (!unread[0]) return;
  throw invalid(
    `no text can be found in ${unread[0][0]}`,
    advice`Give its path, as with ${option('map', Object.fromEntries(unread))}.`,
  );
}

/** The spans that saw what the user saw: the outermost that have a turn of the user's. */
function leadingSpans(spans: readonly Span[]): Span[] {
  if (spans.length === 1 && !spans[0]?.parentId) return [...spans];
  const byId = new Map(spans.map((span) => [span.spanId, span]));
  const asked = spans.filter(({ input }) => input.turns.some(isUserTurn));
  const candidates = new Set(asked.filter(({ role, parentId }) => role !== 'other' || !parentId));
  const isInsideAnother = (span: Span) => {
    const seen = new Set<Span>();
    for (let outer = span; outer.parentId && !seen.has(outer); ) {
      seen.add(outer);
      outer = byId.get(outer.parentId) ?? outer;
      if (outer !== span && candidates.has(outer)) return true;
    }
    return false;
  };
  const outermost = [...candidates].filter((span) => !isInsideAnother(span));
  if (outermost.length > 0) return outermost;
  // A greeting has no input, and an application may log only its own spans.
  const [first] = [...asked, ...spans.filter(({ output }) => output.turns.some(isReply))];
  return first && spans.some(({ parentId }) => !parentId) ? [first] : [];
}

/**
 * Calls that go on from each other's replies, or share a prompt, form a thread. The longest is the
 * dialog. The others, such as a classifier's, go into the metadata.
 */
function threadOf(spans: readonly Span[], zero: number): { turns: Turn[]; meta: Draft['meta'] } {
  const threads: Turn[][] = [];
  for (const { input, output, start, end } of spans) {
    const goesOn = (turns: Turn[]) =>
      promptOf(turns) === promptOf(input.turns) ||
      input.turns.map(keyOf).includes(keyOf(turns.at(-1)));
    const known = threads.findLast(goesOn);
    const thread = known ?? [];
    if (!known) threads.push(thread);
    const asked = known ? withoutInstructions(withoutKnownTurns(known, input.turns)) : input.turns;
    // Agents return their whole state, of which the part after the user's last turn is the reply.
    const reply = output.turns.slice(output.turns.findLastIndex(isUserTurn) + 1);
    const [question, answer] = [asked.at(-1), reply.at(-1)];
    if (question && start !== undefined) question.start = start - zero;
    if (answer && start !== undefined && end !== undefined) answer.start = end - zero;
    for (const turn of [...asked, ...reply]) thread.push(turn);
  }
  const turns = threads.reduce((best, next) => (next.length >= best.length ? next : best), []);
  const others = threads.filter((thread) => thread !== turns).flat();
  const otherText = joinedMeta(spans.flatMap(({ input, output }) => [input.meta, output.meta]));
  const other_calls = others.map(({ text }) => text);
  return { turns, meta: mergedMeta(otherText, others.length > 0 && { other_calls }) };
}

/** The fullest account of the tools: the reply's own, the models' or the tools' spans. */
function withTools(reply: Turn[], inner: readonly Span[]): Turn[] {
  const isTool = ({ tool }: Turn) => tool !== undefined;
  const byRole = groupBy(inner, ({ role }) => role);
  const ofModels: Turn[] = [];
  for (const { input, output } of byRole.get('model') ?? []) {
    const fresh = input.turns.slice(input.turns.findLastIndex(isUserTurn) + 1);
    ofModels.push(
      ...withoutKnownTurns(ofModels, fresh.filter(isTool)),
      ...output.turns.filter(isTool),
    );
  }
  const ofTools = (byRole.get('tool') ?? []).flatMap(({ output }) => output.turns);
  const failed = new Set(ofTools.filter(({ tool }) => tool?.failed).map(({ text }) => text));
  const results = (turns: readonly Turn[]) =>
    turns.filter(({ tool }) => tool?.phase === 'result').length;
  const own = reply.filter(isTool);
  const fullest = [own, ofModels, ofTools].reduce((best, next) =>
    best.length === 0 || results(next) > results(best) ? next : best,
  );
  for (const { tool, text } of fullest)
    if (tool?.phase === 'result' && failed.has(text)) tool.failed = true;
  return fullest === own ? reply : [...fullest, ...reply.filter((turn) => !isTool(turn))];
}

/** The turns of a request, less one copy of each that is known. */
function withoutKnownTurns(known: readonly Turn[], request: readonly Turn[]): Turn[] {
  const copies = groupBy(known, keyOf);
  return request.filter((turn) => !copies.get(keyOf(turn))?.pop());
}

/** A call's arguments come back spaced differently. */
function keyOf(turn: Turn | undefined): string {
  return `${turn?.speaker}:${turn?.text.replace(/\s/g, '')}`;
}

function promptOf(turns: readonly Turn[]): string | undefined {
  return turns.find(({ speaker }) => speaker === 'instruction')?.text;
}
