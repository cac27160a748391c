// The one reader of messages: of OpenAI, Anthropic, Gemini, Bedrock, LangChain, the AI SDK,
// OpenTelemetry and the voice platforms, and of any list of turns that a mapping names.

import { advice, option } from '@dialometer/core/advice';
import type { Turn } from '@dialometer/core/dialog';
import { invalid } from '@dialometer/core/error';
import { quoted } from '@dialometer/core/phrases';
import { namesOf } from '../input/columns.ts';
import { type Fields, isBlank, isEmpty, isFields } from '../input/fields.ts';
import { objectsIn } from '../input/json-values.ts';
import { leavesOf } from '../input/paths.ts';
import type { ReadContext } from '../input/read-files.ts';
import { flagOf, numberIn, textFrom } from '../input/values.ts';
import { type Block, blocksOf, isTool, partsIn, resultOf, type ToolBlock } from './content.ts';
import {
  callsIn,
  isPrivate,
  MESSAGE_DETAILS,
  type MessageFields,
  speakerIn,
  toolBlocksOf,
  unwrappedMessage,
  withoutLabel,
} from './message-fields.ts';
import { MessageClock } from './message-times.ts';
import { OtherText, pathOfLongestText, wordsIn } from './meta.ts';
import type { Speakers } from './speakers.ts';
import { turnOn } from './transcript.ts';

/** Fields that hold nothing for a rater or a slice, so that leaving them out needs no note. */
const UNREMARKABLE = /(^|_)(id|name|index|status|duration|reason|error)$|Id$/;

/** Fields whose words are not what was said. */
const NOT_SPEECH = /^original_message$|metadata$|time|_at$|^name$/i;
/** Roles whose fields are used up by reading the message, and leave no other text. */
const READ_WHOLE = [
  'speaker',
  'type',
  'tool_calls',
  'tool_results',
  'tool_invocations',
  'reasoning',
  'attachments',
  'words',
] as const;

/** Reads the messages of one dialog. */
export class Messages {
  readonly otherText = new OtherText();
  readonly clock = new MessageClock();
  /** The ids that the messages give for the end user. */
  readonly users: unknown[] = [];
  readonly #speakers: Speakers;
  readonly #context: ReadContext;
  readonly #toolNames = new Map<unknown, string | undefined>();
  /** Each turn of speech with the log's name for its speaker, whose meaning depends on the others. */
  readonly #spoken: { turn: Turn; name: string }[] = [];
  readonly #ignored = new Set<string>();
  /** The speakers are the roles of a chat API, where "system" is a prompt. */
  #isChat = true;
  /** Whether a reply since the user's last turn was cut off. */
  #interrupted: boolean | undefined;

  constructor(speakers: Speakers, context: ReadContext) {
    this.#speakers = speakers;
    this.#context = context;
  }

  read(messages: readonly unknown[]): Turn[] {
    const turns = messages.flatMap((message, index) => this.turnsOf(message, index));
    const names = this.#spoken.map(({ name }) => name);
    const speakerOf = this.#speakers.ofMessages(names, this.#isChat);
    for (const { turn, name } of this.#spoken) turn.speaker = speakerOf(name);
    this.clock.countFromFirst();
    for (const key of this.#ignored)
      this.#context.note(`The turn field ${quoted(key)} was ignored`);
    // An empty prompt is none, and an empty reply before a call is only the call's wrapper.
    const isEmptyWrapper = ({ speaker }: Turn, at: number) =>
      speaker === 'instruction' || (speaker === 'system' && turns[at + 1]?.tool?.phase === 'call');
    return turns.filter((turn, at) => turn.text !== '' || !isEmptyWrapper(turn, at));
  }

  /** What the log calls whoever spoke last. */
  get lastName(): string | undefined {
    return this.#spoken.at(-1)?.name;
  }

  /** Each speaker has its usual meaning, until `read` has seen who else speaks. */
  turnsOf(item: unknown, index = 0): Turn[] {
    if (!isFields(item)) return this.#turnsOfBare(item, index);
    // A shortcut for the commonest message, which has only a role and a text.
    const { role, content } = item;
    if (typeof role === 'string' && typeof content === 'string' && Object.keys(item).length === 2) {
      const isPlain = /^(user|assistant|system)$/.test(role) && !this.#context.columns.isMapped;
      if (isPlain && !content.startsWith('[{')) return [this.#speech(role, content)];
    }
    const message = this.#context.columns.mapping.text ? item : unwrappedMessage(item);
    if (isPrivate(message)) return this.#leftOut('private note', message);
    const found = this.#context.columns.lookUp(message, MESSAGE_DETAILS);
    const name = speakerIn(found, this.#speakers);
    const turns =
      name !== undefined
        ? this.#turnsOfMessage(message, name, found)
        : (this.#turnsOfExchange(message, found) ?? this.#turnsOfItem(message, found));
    this.clock.time(turns, found);
    return turns;
  }

  /** As ["agent", "Hello"], ["Hi", "Hello"], "Agent: Hello", or "Hi" and "Hello" in turn. */
  #turnsOfBare(item: unknown, index: number): Turn[] {
    this.#isChat = false;
    if (typeof item === 'string') {
      const labelled = turnOn(item, this.#speakers);
      if (labelled) return [this.#speech(labelled.name, labelled.text.trim())];
      this.#context.note('Turns without a speaker were taken to alternate, with the user first');
      return [this.#speech(index % 2 ? 'assistant' : 'user', item)];
    }
    if (!Array.isArray(item) || item.length < 2)
      throw invalid(
        `the message ${quoted(item)} is not an object`,
        'Give it a role and a content.',
      );
    const [first, second, ...more] = item;
    if (this.#context.columns.mapping.text) return this.turnsOf({ ...item });
    if (this.#speakers.knows(textFrom(first)) || !/[\s.!?。？]/.test(textFrom(first)))
      return this.turnsOf({ speaker: first, text: second, ...(more.length > 0 && { more }) });
    return this.turnsOf({ user_text: first, system_text: second });
  }

  #speech(name: string, text: string): Turn {
    // Unknown names are refused later, all at once.
    const turn = {
      speaker: this.#speakers.knows(name) ? this.#speakers.inMessages(name) : 'user',
      text,
    };
    this.#spoken.push({ turn, name });
    return turn;
  }

  #tool({ kind, id, name, text, failed }: ToolBlock): Turn {
    if (kind === 'call') this.#toolNames.set(id, name);
    const tool = { name: name ?? this.#toolNames.get(id), phase: kind };
    return { speaker: 'tool', text, tool: kind === 'call' ? tool : { ...tool, failed } };
  }

  #turnsOfMessage(message: Fields, name: string, found: MessageFields): Turn[] {
    const texts = found.all('text');
    const filled = texts.filter(({ value }) => !isEmpty(value));
    // Beside parts, a text is their copy, with the reasoning run into it.
    const content = filled.find(({ value }) => Array.isArray(value)) ?? filled[0] ?? texts[0];
    const parts = partsIn(content?.value);
    const isFromTool = this.#speaksForTool(message, name);
    const blocks = isFromTool
      ? toolBlocksOf(message, name, parts, found)
      : this.#spokenBlocks(name, parts, found);
    const turns = this.#turnsOfBlocks(name, blocks ?? []);
    if (turns.length === 0) {
      const type = textFrom(found.first('type'));
      if (!blocks) return this.#leftOut(name, message);
      if (!content && type !== '' && !type.includes('message')) return this.#leftOut(type, message);
      if (blocks.some(({ kind }) => kind === 'reasoning')) return [];
      const hasTextField = found.without(['text']).length < Object.keys(message).length;
      refuseUnread(message, found.without(READ_WHOLE), hasTextField);
      if (typeof content?.value !== 'string') return this.#leftOut('empty message', message);
      turns.push(this.#speech(name, ''));
    }
    if (isFromTool) return turns;
    for (const key of found.without(READ_WHOLE))
      if (key !== content?.key) this.#keepAsOtherText(key, message[key], turns, found.isKnown(key));
    if (!/^(role|from|type)$/.test(found.all('speaker')[0]?.key ?? 'type')) this.#isChat = false;
    if (turns[0]) this.#addSpeechDetails(turns[0], found);
    return turns;
  }

  /** Some tracers give a result the name of its tool as its role. */
  #speaksForTool(message: Fields, name: string): boolean {
    if (this.#speakers.knows(name)) return this.#speakers.inMessages(name) === 'tool';
    return 'tool_call_id' in message || [...this.#toolNames.values()].includes(name);
  }

  /** Undefined where the role is no speaker but the kind of an event. */
  #spokenBlocks(name: string, parts: unknown, found: MessageFields): Block[] | undefined {
    if (parts === undefined && !this.#speakers.knows(name)) return undefined;
    const inside = blocksOf(parts);
    // Structured output is what the system said, however it is shown.
    const isStructured =
      isFields(parts) && inside[0]?.kind === 'unknown' && /^(assistant|ai)$/.test(name);
    const attachments = objectsIn(found.first('attachments'));
    this.otherText.keep('attachments', attachments);
    return [
      ...wordsIn(found.first('reasoning')).map(([, text]): Block => ({ kind: 'reasoning', text })),
      ...(isStructured ? blocksOf(textFrom(parts)) : inside),
      ...attachments.map((): Block => ({ kind: 'media', text: '[attachment]' })),
      // LangChain and the AI SDK repeat, beside the parts, the calls that are among them.
      ...(inside.some(isTool)
        ? []
        : [...callsIn(found), ...blocksOf(found.first('tool_invocations'))]),
      ...objectsIn(found.first('tool_results')).map((result) => resultOf(result)),
    ];
  }

  /** Texts that follow each other make one turn. */
  #turnsOfBlocks(name: string, blocks: readonly Block[]): Turn[] {
    const turns: Turn[] = [];
    let open: Turn | undefined;
    for (const block of blocks) {
      if (isTool(block)) {
        turns.push(this.#tool(block));
        open = undefined;
      } else if (block.kind === 'unknown') {
        this.otherText.keep(block.type, block.value);
        this.#context.note(`Content of the type ${quoted(block.type)} is not speech`);
      } else if (block.text === '') continue;
      else if (block.kind === 'reasoning') this.otherText.reasoning.push(block.text);
      else if (block.kind === 'instruction') turns.push({ speaker: block.kind, text: block.text });
      else {
        if (block.kind === 'media')
          this.#context.note(`Content that is not text became ${block.text}`);
        if (open) open.text += `\n${block.text}`;
        else {
          open = this.#speech(name, block.text);
          turns.push(open);
        }
      }
    }
    return turns;
  }

  #keepAsOtherText(key: string, value: unknown, turns: readonly Turn[], isKnown: boolean): void {
    if (isEmpty(value) || UNREMARKABLE.test(key)) return;
    const isKept = this.otherText.keep(key, value, turns.map(({ text }) => text).join('\n'));
    if (!isKept && !isKnown) this.#ignored.add(key);
  }

  /** Logs mark the reply that was cut off, and we the turn of the user who cut in. */
  #addSpeechDetails(turn: Turn, found: MessageFields): void {
    if (turn.speaker !== 'user') {
      const interrupted = found.first('interrupted');
      if (typeof interrupted === 'boolean') this.#interrupted ||= interrupted;
      return;
    }
    const confidence = numberIn(found.first('confidence'));
    if (confidence !== undefined && confidence >= 0 && confidence <= 1)
      turn.confidence = confidence;
    turn.bargeIn = flagOf(found.first('barge_in'), 'barge_in') ?? this.#interrupted;
    if (found.all('text')[0]?.key === 'digit') turn.dtmf = true;
    this.#interrupted = undefined;
    this.users.push(found.first('user_id'));
  }

  /** The field that stands first speaks first. */
  #turnsOfExchange(message: Fields, found: MessageFields): Turn[] | undefined {
    const [user, system] = [found.all('user_text')[0], found.all('system_text')[0]];
    if ((!user && !system) || found.first('type') !== undefined || found.first('text')) return;
    const keys = Object.keys(message);
    const turns = [user, system]
      .filter((side) => side !== undefined)
      .sort((a, b) => keys.indexOf(a.key) - keys.indexOf(b.key))
      .filter(({ value }) => !isBlank(value))
      .flatMap((side) => {
        const content = withoutLabel(side.value, side.key);
        return this.turnsOf({ role: side === user ? 'user' : 'assistant', text: content });
      });
    for (const key of keys)
      if (key !== user?.key && key !== system?.key)
        this.#keepAsOtherText(key, message[key], turns, found.isKnown(key));
    return turns;
  }

  /** Calls, results and reasoning may stand in the list as items of their own, and so may events. */
  #turnsOfItem(item: Fields, found: MessageFields): Turn[] {
    const blocks = blocksOf(item);
    if (blocks.every((block) => isTool(block) || block.kind === 'reasoning'))
      return this.#turnsOfBlocks('assistant', blocks);
    const type = textFrom(found.first('type'));
    if (type && isEmpty(found.first('text'))) return this.#leftOut(type, item);
    if (/summary|system|event/.test(type)) return this.#leftOut(type, item);
    const [speaker = 'PATH'] =
      leavesOf(item).find(([, value]) => this.#speakers.knows(textFrom(value))) ?? [];
    const text = pathOfLongestText(item);
    const map = { speaker, ...(text && isEmpty(found.first('text')) && { text }) };
    throw invalid(
      `a message with the fields ${namesOf(Object.keys(item))} has no role`,
      advice`Name its fields, as with ${option('map', map)}.`,
    );
  }

  #leftOut(type: string, item: Fields): Turn[] {
    this.#context.note(`Items of the type ${quoted(type)} are not turns`);
    this.otherText.keep(type, item);
    return [];
  }
}

/** A message whose text we cannot find must not pass for a silence. */
function refuseUnread(message: Fields, keys: readonly string[], hasTextField: boolean): void {
  const mayBeSpeech = keys.filter((key) => !NOT_SPEECH.test(key));
  const withWords = mayBeSpeech.flatMap((key) => wordsIn(message[key], key)).map(([path]) => path);
  const withAWord = mayBeSpeech.filter(
    (key) => typeof message[key] === 'string' && !UNREMARKABLE.test(key),
  );
  const [path] = hasTextField ? withWords : [...withWords, ...withAWord];
  if (path === undefined) return;
  throw invalid(
    `a message has no text, and the words in its field ${quoted(path)} would be lost`,
    advice`Name the field of the text with ${option('map', { text: path })}.`,
  );
}
