// Spans by the conventions of OpenTelemetry GenAI, OpenInference, OpenLLMetry or the AI SDK: as
// OTLP JSON, as an SDK prints them, or as the rows of a table.

import { hash } from 'node:crypto';
import { groupBy } from '@dialometer/core/collections';
import { type Fields, isFields, objectsAt, valueAt } from '../input/fields.ts';
import { parseIfJson } from '../input/json-values.ts';
import { leavesOf } from '../input/paths.ts';
import type { ReadContext } from '../input/read-files.ts';
import { timeOf } from '../input/times.ts';
import { idOf, isMissing, textFrom } from '../input/values.ts';
import { mergedMeta, metaOf } from './meta.ts';
import { SIDES } from './payloads.ts';
import type { DialogReader, ReaderSettings, Span, SpanHeader } from './piece.ts';
import { spanOf } from './traces.ts';

const SPAN = {
  trace: ['traceId', 'trace_id', 'context.trace_id', 'spanContext.traceId'],
  span: ['spanId', 'span_id', 'context.span_id', 'spanContext.spanId', 'id'],
  parent: ['parentSpanId', 'parent_span_id', 'parent_id', 'parentId', 'parentSpanContext.spanId'],
  start: ['startTimeUnixNano', 'start_time_unix_nano', 'start_time', 'startTime', 'timestamp'],
  end: ['endTimeUnixNano', 'end_time_unix_nano', 'end_time', 'endTime'],
  status: ['status.code', 'status.status_code', 'status_code'],
  kind: ['span_kind'],
};
const ATTRIBUTES = {
  session: [
    'gen_ai.conversation.id',
    'session.id',
    'langfuse.session.id',
    'ai.telemetry.metadata.sessionId',
    'traceloop.association.properties.session_id',
  ],
  user: [
    'user.id',
    'enduser.id',
    'langfuse.user.id',
    'ai.telemetry.metadata.userId',
    'traceloop.association.properties.user_id',
  ],
  system: ['gen_ai.agent.version', 'service.version'],
  kind: [
    'openinference.span.kind',
    'gen_ai.operation.name',
    'traceloop.span.kind',
    'ai.operationId',
  ],
  prompt: ['gen_ai.system_instructions'],
  input: [
    'gen_ai.input.messages',
    'llm.input_messages',
    'gen_ai.prompt',
    'ai.prompt.messages',
    'ai.prompt',
    'gen_ai.tool.call.arguments',
    'ai.toolCall.args',
    'input.value',
    'traceloop.entity.input',
    'input',
  ],
  output: [
    'gen_ai.output.messages',
    'llm.output_messages',
    'gen_ai.completion',
    'ai.response.text',
    'ai.response.toolCalls',
    'gen_ai.tool.call.result',
    'ai.toolCall.result',
    'output.value',
    'traceloop.entity.output',
    'output',
  ],
  tool: ['gen_ai.tool.name', 'tool.name', 'ai.toolCall.name'],
  model: ['gen_ai.request.model', 'llm.model_name'],
};
const ROLES: [SpanHeader['role'], RegExp][] = [
  ['tool', /tool/i],
  ['model', /^(llm|chat|text_completion|generate_content)$|\.do(Generate|Stream)$/i],
  ['agent', /agent|chain|workflow|^ai\.(generate|stream)/i],
];
const CONVENTIONS = /^(gen_ai|openinference|traceloop)\.|^llm\.\w+_messages|^ai\.operationId/;
/** Kinds of span whose input and output nobody said. */
const NOT_SPEECH = /embed|retriev|rerank|guardrail|evaluator/i;
/** OTLP's JSON gives the status by its number, and SDKs by its name. */
const ERROR_STATUS = /^2$|error/i;
const BATCHES = ['resourceSpans', 'resource_spans', 'batches'];

export function openTelemetryReader(settings: ReaderSettings): DialogReader {
  return {
    name: 'otel',
    aliases: ['opentelemetry', 'openinference', 'otlp'],
    vocabularies: [
      SIDES,
      { input: ['context.trace_id', 'context.span_id', 'span_kind', 'trace_id'] },
    ],
    recognises: (record) =>
      BATCHES.some((name) => Array.isArray(record[name])) ||
      (!('messages' in record) &&
        [...attributesOf(record).keys()].some((key) => CONVENTIONS.test(key))) ||
      ('span_kind' in record && 'attributes.input.value' in record),
    read(record, context) {
      const batches = BATCHES.flatMap((name) => objectsAt(record, name));
      if (batches.length === 0) return [spanIn(record, record.resource, settings, context)];
      return batches.flatMap((batch) =>
        ['scopeSpans', 'scope_spans', 'instrumentationLibrarySpans']
          .flatMap((name) => objectsAt(batch, name))
          .flatMap((scope) => objectsAt(scope, 'spans'))
          .map((span) => spanIn(span, batch.resource, settings, context)),
      );
    },
  };
}

function spanIn(
  record: Fields,
  resource: unknown,
  { speakers, system }: ReaderSettings,
  context: ReadContext,
): Span {
  const events = objectsAt(record, 'events');
  const attributes = new Map(
    [resource, ...events, record].filter(isFields).flatMap((one) => [...attributesOf(one)]),
  );
  const field = (role: keyof typeof SPAN) =>
    SPAN[role]
      .map((path) => record[path] ?? valueAt(record, path))
      .find((value) => !isMissing(value));
  const attribute = (role: keyof typeof ATTRIBUTES) => attributeFor(role, attributes);
  const kind = textFrom(attribute('kind') ?? field('kind') ?? (attribute('model') && 'llm'));
  const header = {
    traceId:
      idOf(field('trace'), 'the trace id') ?? hash('sha1', JSON.stringify(record)).slice(0, 16),
    spanId: idOf(field('span'), 'the span id'),
    parentId: idOf(field('parent'), 'the parent id'),
    role: ROLES.find(([, pattern]) => pattern.test(kind))?.[0] ?? 'other',
    start: secondsOf(field('start')),
    end: secondsOf(field('end')),
  };
  const metadata = parseIfJson(gathered(attributes, 'metadata'));
  const about = {
    id: idOf(attribute('session'), 'the session id'),
    system: system ?? idOf(attribute('system'), 'the version'),
    user: idOf(attribute('user'), 'the user id'),
    meta: mergedMeta(metaOf({ model: attribute('model') }), metadata),
  };
  const { input, output } = NOT_SPEECH.test(kind) ? {} : inputAndOutputOf(attributes, events);
  const name = attribute('tool') ?? record.name;
  const failed = ERROR_STATUS.test(textFrom(field('status'))) || attributes.has('error.type');
  return spanOf(header, about, { input, output, name, failed }, speakers, context);
}

type Attributes = ReadonlyMap<string, unknown>;

function attributeFor(role: keyof typeof ATTRIBUTES, attributes: Attributes): unknown {
  return ATTRIBUTES[role]
    .map((name) => gathered(attributes, name))
    .find((value) => value != null && value !== '');
}

function inputAndOutputOf(attributes: Attributes, events: readonly Fields[]) {
  const inEvents = messagesInEvents(events);
  const input = attributeFor('input', attributes) ?? inEvents.input;
  const prompt = parseIfJson(attributeFor('prompt', attributes));
  const structured = attributes.get('ai.response.object');
  const output = structured
    ? [{ role: 'assistant', content: structured }]
    : (attributeFor('output', attributes) ?? inEvents.output);
  return {
    input: prompt && input ? { system: prompt, messages: parseIfJson(input) } : input,
    output,
  };
}

/** Before version 1.37 of the conventions, each message was an event of the span. */
function messagesInEvents(events: readonly Fields[]) {
  const sides: { input?: Fields[]; output?: Fields[] } = {};
  for (const event of events) {
    const [name, role] = /^gen_ai\.(?:(\w+)\.message|choice)$/.exec(textFrom(event.name)) ?? [];
    if (!name) continue;
    const attributes = attributesOf(event);
    const body = parseIfJson(attributes.get('gen_ai.event.content'));
    const {
      message,
      content = message,
      ...rest
    } = isFields(body) ? body : Object.fromEntries(attributes);
    const parsed = parseIfJson(content);
    const whole =
      isFields(parsed) && message
        ? parsed
        : { ...rest, content: Array.isArray(parsed) ? parsed : content };
    const side = role ? 'input' : 'output';
    sides[side] = [...(sides[side] ?? []), { role: role ?? 'assistant', ...whole }];
  }
  return sides;
}

/** The JavaScript SDK gives a time as seconds and nanoseconds. */
function secondsOf(time: unknown): number | undefined {
  return Array.isArray(time) ? time[0] + time[1] / 1e9 : timeOf(time);
}

/** By their dotted names, whether they come as OTLP's pairs, as an object or as columns. */
function attributesOf(record: Fields): Map<string, unknown> {
  const attributes = parseIfJson(record.attributes ?? record.span_attributes);
  if (Array.isArray(attributes)) return new Map(pairsOf(attributes));
  const leaves = leavesOf(isFields(attributes) ? attributes : record);
  return new Map(
    leaves
      .filter(([, value]) => value != null && value !== '')
      .map(([name, value]) => [name.replace(/^attributes\./, ''), value]),
  );
}

function pairsOf(pairs: readonly unknown[]): [string, unknown][] {
  return pairs.filter(isFields).map(({ key, value }) => [textFrom(key), plainValue(value)]);
}

/** OTLP wraps each value in an object that names its type. */
function plainValue(typed: unknown): unknown {
  if (!isFields(typed)) return typed;
  const [type = '', value] = Object.entries(typed)[0] ?? [];
  if (type.startsWith('array')) return objectsAt(value, 'values').map(plainValue);
  return type.startsWith('kvlist')
    ? Object.fromEntries(pairsOf(objectsAt(value, 'values')))
    : value;
}

/** An attribute that may be spread over many, as in "llm.input_messages.0.message.role". */
function gathered(attributes: Attributes, name: string): unknown {
  const whole = attributes.get(name);
  if (whole !== undefined) {
    // Phoenix exports a list of messages whose own fields still have dotted names.
    const list = name.startsWith('llm.') && parseIfJson(whole);
    return Array.isArray(list) ? nested(leavesIn(list)) : whole;
  }
  if (name === 'input' || name === 'output') return undefined;
  const inside = [...attributes].filter(([key]) => key.startsWith(`${name}.`));
  return inside.length > 0
    ? nested(inside.map(([key, value]) => [key.slice(name.length + 1), value]))
    : undefined;
}

/** Unlike `leavesOf`, it enters lists, and keeps a call's arguments whole. */
function leavesIn(value: object, prefix = ''): [string, unknown][] {
  return Object.entries(value).flatMap(([key, inner]): [string, unknown][] =>
    typeof inner === 'object' && inner !== null && !key.endsWith('arguments')
      ? leavesIn(inner, `${prefix}${key}.`)
      : [[prefix + key, inner]],
  );
}

/** The value that has these leaves. Branches that are all numbered make a list. */
function nested(leaves: readonly [string, unknown][]): unknown {
  const whole = leaves.find(([path]) => path === '');
  if (whole) return whole[1];
  const branches = groupBy(leaves, ([path]) => path.split('.', 1)[0] ?? '');
  const fields = Object.fromEntries(
    Array.from(branches, ([key, inner]) => [
      key,
      nested(inner.map(([path, value]) => [path.slice(key.length + 1), value])),
    ]),
  );
  return [...branches.keys()].every((key) => /^\d+$/.test(key)) ? Object.values(fields) : fields;
}
