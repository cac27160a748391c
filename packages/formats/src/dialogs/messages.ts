// Chat messages: OpenAI's Chat Completions and Responses, and their kin in ShareGPT, LangChain
// and Anthropic's API.

import type { Speaker, Turn } from '@dialometer/core/dialog';
import { invalid } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import { type Fields, isFields, objectsAt, valueAt } from '../input/fields.ts';
import { textFrom } from '../input/values.ts';
import type { Speakers } from './speakers.ts';

const ROLES = new Map<string, Speaker>([
  ['system', 'instruction'],
  ['human', 'user'],
  ['functioncall', 'tool'],
]);

/** No chat format marks a failed call, but tools say so at the start of their result. */
const FAILURE = /^\s*(error\b|\{\s*"error"\s*:\s*(?!null|false|""|\s))/i;

type Note = (note: string) => void;

const LANGCHAIN_TYPE = /^(human|ai|system|tool)$/;

function isMessage(value: unknown): value is Fields {
  if (!isFields(value)) return false;
  const isLangChain = 'content' in value && LANGCHAIN_TYPE.test(textFrom(value.type));
  return 'role' in value || ('from' in value && 'value' in value) || isLangChain;
}

export function isMessageList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.some(isMessage);
}

export function turnsOfMessages(
  messages: readonly unknown[],
  speakers: Speakers,
  note: Note,
): Turn[] {
  const toolNames = new Map<unknown, string | undefined>();

  function call(id: unknown, details: unknown): Turn {
    const name = textFrom(valueAt(details, 'name')) || undefined;
    toolNames.set(id, name);
    const text = textFrom(
      valueAt(details, 'arguments') ?? valueAt(details, 'input') ?? valueAt(details, 'args'),
    );
    return { speaker: 'tool', text, tool: { name, phase: 'call' } };
  }

  function result(id: unknown, content: unknown, named?: unknown): Turn {
    const text = contentText(content, note);
    const name = textFrom(named) || toolNames.get(id);
    return { speaker: 'tool', text, tool: { name, phase: 'result', failed: FAILURE.test(text) } };
  }

  function callsOf(message: Fields): Turn[] {
    if (message.function_call) return [call(undefined, message.function_call)];
    return objectsAt(message, 'tool_calls').map((made) =>
      call(made.id, made.function ?? made.custom ?? made),
    );
  }

  function turnOfToolPart(part: Fields): Turn {
    return part.type === 'tool_use' ? call(part.id, part) : result(part.tool_use_id, part.content);
  }

  function turnsOfItem(item: Fields): Turn[] {
    if (item.type === 'function_call' || item.type === 'custom_tool_call')
      return [call(item.call_id, item)];
    if (item.type === 'function_call_output' || item.type === 'custom_tool_call_output')
      return [result(item.call_id, item.output)];
    if (typeof item.type !== 'string') throw invalid('a message has no role', 'Give it one.');
    note(`Items of the type ${quoted(item.type)} were left out`);
    return [];
  }

  function turnsOfMessage(message: Fields): Turn[] {
    const role = message.role ?? message.from ?? message.type;
    const content =
      message.content ??
      message.value ??
      message.text ??
      message.parts ??
      message.refusal ??
      valueAt(message, 'audio.transcript');
    const speaker = speakers.of(role, ROLES);
    if (role === 'function_call') return [call(undefined, { arguments: content })];
    if (speaker === 'tool') return [result(message.tool_call_id, content, message.name)];
    // Anthropic puts calls among the content, and results into a message of the user's.
    const parts = Array.isArray(content) ? content : [];
    const calls = callsOf(message);
    const tools = calls.length > 0 ? calls : parts.filter(isToolPart).map(turnOfToolPart);
    const text = contentText(
      parts.length > 0 ? parts.filter((part) => !isToolPart(part)) : content,
      note,
    );
    return text || tools.length === 0 ? [{ speaker, text }, ...tools] : tools;
  }

  return messages.flatMap((message) => {
    if (isMessage(message)) return turnsOfMessage(message);
    if (isFields(message)) return turnsOfItem(message);
    throw invalid(
      `the message ${quoted(message)} is not an object`,
      'Give it a role and a content.',
    );
  });
}

function isToolPart(part: unknown): part is Fields {
  return isFields(part) && (part.type === 'tool_use' || part.type === 'tool_result');
}

function contentText(content: unknown, note: Note): string {
  if (!Array.isArray(content)) return textFrom(content);
  const texts = content.map((part) => {
    const text = valueAt(part, 'text') ?? valueAt(part, 'refusal') ?? valueAt(part, 'transcript');
    const type = valueAt(part, 'type');
    if (text !== undefined || type === undefined) return textFrom(text ?? part);
    note(`Content of the type ${quoted(type)} was replaced by its name in brackets`);
    return `[${textFrom(type).replace(/^(input|output)_|_url$/g, '')}]`;
  });
  return texts.join('\n');
}
