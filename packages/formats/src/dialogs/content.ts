// The content of one message, in every provider's spelling: speech, reasoning, calls and results.

import { type Fields, isFields, plainName, valueAt } from '../input/fields.ts';
import { parseIfJson } from '../input/json-values.ts';
import { textFrom } from '../input/values.ts';

export type Block =
  | { readonly kind: 'text' | 'reasoning' | 'instruction'; readonly text: string }
  | { readonly kind: 'media'; readonly text: string }
  | ToolBlock
  | { readonly kind: 'unknown'; readonly type: string; readonly value: unknown };

export interface ToolBlock {
  readonly kind: 'call' | 'result';
  readonly text: string;
  readonly id: unknown;
  readonly name: string | undefined;
  readonly failed?: boolean;
}

const TYPE = ['type', 'part_kind', 'content_type'];
const TEXT = ['text', 'refusal', 'transcript'];
const PLAIN_CONTENT = ['content', 'value', 'parts', 'body'];
const REASONING = ['thinking', 'reasoning', 'reasoningText', 'thoughts', 'summary', 'details'];
const CALL_ID = [
  'call_id',
  'tool_call_id',
  'toolCallId',
  'tool_use_id',
  'toolUseId',
  'request_id',
  'id',
];
const TOOL_NAME = ['name', 'tool_name', 'toolName'];
const ARGUMENTS = ['arguments', 'input', 'args', 'params_as_json', 'parameters', 'action', 'code'];
const RESULT = ['output', 'result', 'response', 'result_value', 'results', 'content', 'value'];
const ERROR = ['error', 'errorText'];

/** Gemini, Bedrock and OpenInference give a part's type as the name of its one field. */
const NAMED_BY_FIELD =
  /^(messagecontent|tool(call|use|result|invocation)|function(call|response)|reasoningcontent|executablecode|codeexecutionresult|inlinedata|filedata|image|audio|video|document)$/;
const TYPES = {
  reasoning: /reasoning|thinking|thought/,
  call: /(tooluse|call|invocation|^function|^custom|executablecode)$/,
  result: /(result|calloutput|response|toolreturn|retryprompt|executionoutput)$/,
  text: /(^|text|markdown|userprompt|message|messagecontent)$/,
  media: /image|audio|video|file|document|inlinedata|blob|uri/,
};
const RESULT_PART_TYPE = /(text|json|content|image|audio|file|document)(_url)?$/;
/** Where no flag marks a failed call, tools say so at the start of their result. */
const FAILURE = /^\s*(error\b|\{\s*"error"\s*:\s*(?!null|false|""|\s))/i;

function firstOf(part: Fields, names: readonly string[]): unknown {
  for (const name of names) if (part[name] != null) return part[name];
  return undefined;
}

/** Tables and spans may hold a message's parts as JSON text. Other JSON is what was said. */
export function partsIn(content: unknown): unknown {
  const parts = typeof content === 'string' && content.startsWith('[{') && parseIfJson(content);
  const isPart = (part: unknown) =>
    isFields(part) && 'type' in part && blocksOf(part).every(({ kind }) => kind !== 'unknown');
  return Array.isArray(parts) && parts.every(isPart) ? parts : content;
}

/** Whether a value is the parts of a message, without the message around them. */
export function isContent(value: unknown): boolean {
  const isParts = Array.isArray(value) && value.every(isFields);
  return isParts && blocksOf(value).some(({ kind }) => kind === 'text' || kind === 'call');
}

export function blocksOf(content: unknown): Block[] {
  if (content == null) return [];
  if (Array.isArray(content)) return content.flatMap(blocksOf);
  if (!isFields(content)) return [{ kind: 'text', text: textFrom(content) }];
  const type = firstOf(content, TYPE);
  const field = Object.keys(content).find(
    (key) => isFields(content[key]) && NAMED_BY_FIELD.test(plainName(key)),
  );
  if (field === undefined || (type !== undefined && field !== 'toolInvocation'))
    return blocksOfPart(content, textFrom(type ?? ('toolName' in content ? 'call' : '')));
  const inner = content[field] as Fields;
  return field === 'message_content' ? blocksOf(inner) : blocksOfPart(inner, field);
}

function blocksOfPart(part: Fields, type: string): Block[] {
  const plain = plainName(type);
  // The AI SDK's messages for pages have one part for a call and its result, named after the tool.
  if ('state' in part && /^(tool-(?!invocation)|dynamic-tool)/.test(type))
    return callAndResult({ toolName: type.replace(/^tool-/, ''), ...part });
  if (part.thought === true || TYPES.reasoning.test(plain)) {
    const thoughts = [...TEXT, ...PLAIN_CONTENT, ...REASONING].flatMap((name) => part[name] ?? []);
    return thoughts.map((thought) => ({
      kind: 'reasoning',
      text: textFrom(isFields(thought) ? firstOf(thought, [...TEXT, 'content']) : thought),
    }));
  }
  // Pydantic AI logs a failed call as a prompt to try again.
  if (plain === 'retryprompt') return [resultOf({ ...part, is_error: true })];
  if (TYPES.result.test(plain)) return [resultOf(part)];
  if (TYPES.call.test(plain)) return callAndResult(part, builtInToolOf(type));
  if (plain === 'systemprompt') return [{ kind: 'instruction', text: textFrom(part.content) }];
  const text =
    firstOf(part, TEXT) ?? (TYPES.text.test(plain) ? firstOf(part, PLAIN_CONTENT) : null);
  if (Array.isArray(text)) return blocksOf(text);
  if (text != null) return [{ kind: 'text', text: textFrom(valueAt(text, 'value') ?? text) }];
  const media = TYPES.media.exec(plain)?.[0];
  if (!media) return [{ kind: 'unknown', type: type || Object.keys(part).join(), value: part }];
  const mimeType = textFrom(firstOf(part, ['modality', 'mime_type', 'mimeType', 'mediaType']));
  const name = /image|audio|video/.exec(media + mimeType)?.[0] ?? 'file';
  return [{ kind: 'media', text: `[${name}]` }];
}

/** A provider's own tool is named by the type of its part, as in "web_search_call". */
function builtInToolOf(type: string): string | undefined {
  if (plainName(type) === 'executablecode') return 'code';
  return /^(.+)(?<!tool|function)_call$/.exec(type)?.[1];
}

/** A provider's own tools, such as its web search, are logged with their result. */
function callAndResult(part: Fields, builtIn?: string): ToolBlock[] {
  const call = callOf(part, builtIn);
  const isAnswered = firstOf(part, ['output', 'result', 'results', ...ERROR]) !== undefined;
  return isAnswered ? [call, { ...resultOf(part), name: call.name }] : [call];
}

export function callOf(logged: Fields, builtIn?: string): ToolBlock {
  const part = isFields(logged.tool_call) ? logged.tool_call : logged;
  const body = firstOf(part, ['function', 'custom', 'value', 'content']);
  const parsed = parseIfJson(body);
  const details = isFields(parsed) && 'name' in parsed ? parsed : part;
  return {
    kind: 'call',
    id: firstOf(part, CALL_ID),
    name: textFrom(firstOf(details, TOOL_NAME)) || builtIn,
    text: textFrom(firstOf(details, ARGUMENTS) ?? part.queries ?? (details === part ? body : '')),
  };
}

export function resultOf(part: Fields, content = firstOf(part, RESULT)): ToolBlock {
  const error = firstOf(part, ERROR) || undefined;
  const text = resultText(content) || (error === true ? '' : textFrom(error));
  const status = [part.status, part.state, part.outcome, valueAt(content, 'type')];
  const isFlagged =
    error !== undefined ||
    firstOf(part, ['is_error', 'isError']) === true ||
    firstOf(part, ['successful', 'success']) === false ||
    status.some((word) => typeof word === 'string' && /error|fail/i.test(word));
  return {
    kind: 'result',
    id: firstOf(part, CALL_ID),
    name: textFrom(firstOf(part, TOOL_NAME)) || undefined,
    text,
    failed: isFlagged || FAILURE.test(text),
  };
}

/** A result is a list of parts, or any data at all, which stays whole. */
function resultText(content: unknown): string {
  const texts = [content].flat().map(textOfResultPart);
  const isParts = texts.length > 0 && texts.every((text) => text !== undefined);
  return isParts ? texts.join('\n') : textFrom(content);
}

/** Undefined for what is data, and no part. */
function textOfResultPart(part: unknown): string | undefined {
  if (!isFields(part)) return typeof part === 'string' ? part : undefined;
  const [only, second] = Object.keys(part);
  if (!second && (only === 'text' || only === 'json')) return textFrom(part[only]);
  if (!RESULT_PART_TYPE.test(textFrom(part.type))) return undefined;
  const value = firstOf(part, ['text', 'value', 'content']);
  if (value !== undefined) return resultText(value);
  const [block] = blocksOf(part);
  return block?.kind === 'media' ? block.text : undefined;
}

export function isTool(block: Block): block is ToolBlock {
  return block.kind === 'call' || block.kind === 'result';
}
