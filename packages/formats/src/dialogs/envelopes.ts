// What stands around a dialog in its record: a request and its response, a webhook, a tree.

import type { Mapping } from '../input/columns.ts';
import { type Fields, isFields, valueAt } from '../input/fields.ts';
import { parseIfJson } from '../input/json-values.ts';

const REQUESTS = ['request', 'request_body', 'body'];
const RESPONSES = ['response', 'response_body', 'result'];
const TURN_ROLES = ['instructions', 'messages', 'request', 'reply'];
const WEBHOOKS = ['message', 'call', 'data'];

/** A webhook's body has only a few fields, such as its event and its time, beside the call. */
const MOST_WEBHOOK_FIELDS = 4;

/** A logged call to a model as one flat record, in which the response's message is the "output". */
export function flatExchange(record: Fields, mapping: Mapping): Fields {
  let flat = withJoinedInstruction(record);
  for (const key of [...REQUESTS, ...RESPONSES]) {
    const wrapper = parseIfJson(flat[key]);
    // The user's paths lead from the record as it stands.
    const isMapped = TURN_ROLES.some((role) => mapping[role]?.split('.')[0] === key);
    if (!isFields(wrapper) || isMapped) continue;
    const { [key]: _, ...beside } = flat;
    const body = parseIfJson(wrapper.body ?? wrapper.parsed_body ?? wrapper.message ?? wrapper);
    const inner = isFields(body) ? body : wrapper;
    if (REQUESTS.includes(key)) flat = { ...inner, ...beside };
    else if (['choices', 'candidates', 'output'].some((reply) => reply in inner)) {
      const { id, ...rest } = inner;
      flat = { ...rest, response_id: id, ...beside };
    } else if (['role', 'content', 'text', 'messages'].some((field) => field in inner)) {
      const { id = wrapper.id, model, usage, messages, ...message } = inner;
      const output = messages ?? { role: 'assistant', ...message };
      flat = { model, usage, response_id: id, ...beside, output };
    }
  }
  return flat;
}

/** Alpaca's records split what the user said in two. */
function withJoinedInstruction(record: Fields): Fields {
  if (typeof record.instruction !== 'string' || typeof record.output !== 'string') return record;
  const { instruction, input, output, history, ...rest } = record;
  const asked = [instruction, input].filter(Boolean).join('\n');
  const earlier = Array.isArray(history) ? history : [];
  const exchanges = [...earlier, [asked, output]].map((pair) => ({
    user_text: pair[0],
    system_text: pair[1],
  }));
  return { ...rest, messages: exchanges };
}

/** The call in the body of a voice platform's webhook. */
export function withoutWebhook(record: Fields): Fields {
  const isWebhook = Object.keys(record).length <= MOST_WEBHOOK_FIELDS && !('id' in record);
  return (isWebhook && WEBHOOKS.map((key) => record[key]).find(isFields)) || record;
}

/** ChatGPT's export holds every edit and retry as a tree. The dialog is the branch last shown. */
export function shownBranch({ mapping, current_node, ...rest }: Fields): Fields {
  const branch = new Set<unknown>();
  let node = valueAt(mapping, `${current_node}`);
  while (isFields(node) && !branch.has(node)) {
    branch.add(node);
    node = valueAt(mapping, `${node.parent}`);
  }
  const messagesOf = (nodes: unknown[]) =>
    nodes.map((node) => valueAt(node, 'message')).filter(isFields);
  const others = Object.values(isFields(mapping) ? mapping : {}).filter(
    (node) => !branch.has(node),
  );
  const retried = messagesOf(others).map(({ content }) => content);
  const messages = messagesOf([...branch].reverse()).map(chatGptMessage);
  return { ...rest, messages, other_branches: retried.length > 0 ? retried : undefined };
}

/** A hidden message is an instruction, and one with a recipient is a call of that tool. */
function chatGptMessage({ metadata, recipient, ...message }: Fields): Fields {
  if (valueAt(metadata, 'is_visually_hidden_from_conversation')) {
    const content = valueAt(message, 'content.parts') ?? JSON.stringify(message.content);
    return { role: 'system', content };
  }
  if (recipient == null || recipient === 'all') return message;
  const input = valueAt(message, 'content.text') ?? valueAt(message, 'content.parts.0');
  return { type: 'tool_call', name: recipient, input };
}
