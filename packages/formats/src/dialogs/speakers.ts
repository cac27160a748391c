import { advice, option } from '@dialometer/core/advice';
import type { Speaker } from '@dialometer/core/dialog';
import { type DialometerError, invalid } from '@dialometer/core/error';
import { listed, quoted } from '@dialometer/core/phrases';
import { plainName } from '../input/fields.ts';
import type { ReadContext } from '../input/read-files.ts';
import { textFrom } from '../input/values.ts';

/** Beside one of these, "system" is a prompt and "agent" a person. */
const BOTS = ['bot', 'chatbot', 'assistant', 'asst', 'ai', 'gpt', 'model', 'ivr', 'virtualagent'];
const USUAL_NAMES: Record<Speaker, readonly string[]> = {
  user: [
    'u',
    'usr',
    'customer',
    'caller',
    'client',
    'visitor',
    'guest',
    'enduser',
    'contact',
    'lead',
    'prompter',
    'participant',
    'interviewee',
    'dtmf',
  ],
  system: ['s', 'sys', 'agent', 'host', 'interviewer', ...BOTS],
  human: [
    'humanagent',
    'liveagent',
    'operator',
    'representative',
    'advisor',
    'admin',
    'transfertarget',
  ],
  tool: [
    'function',
    'api',
    'observation',
    'action',
    'ipython',
    'functioncall',
    'functionresponse',
    'toolcall',
    'toolcalls',
    'toolcallinvocation',
    'toolresult',
    'toolcallresult',
    'toolresponse',
  ],
  instruction: ['developer', 'systemprompt'],
};
/** Words that start many a line of prose. In a transcript they are speakers only if the user says so. */
const ALSO_WORDS = new Set(['action', 'lead', 'admin', 'dtmf', 'host', 'participant']);
const SPEAKERS = Object.keys(USUAL_NAMES) as Speaker[];
const USUAL = new Map(
  SPEAKERS.flatMap((speaker) => [speaker, ...USUAL_NAMES[speaker]].map((name) => [name, speaker])),
);

/** What the names in a log stand for, where that is not the usual, as in `{agent: 'human'}`. */
export type SpeakerNames = Readonly<Record<string, string>>;

/** What each of the names in one dialog stands for. */
type SpeakerOf = (name: string) => Speaker;

/** An error's example gives at most this many names, cut to this length. */
const EXAMPLE = { names: 5, length: 40 };

export function isSpeaker(name: unknown): name is Speaker {
  return SPEAKERS.includes(name as Speaker);
}

export function unknownSpeaker(names: readonly unknown[]): DialometerError {
  const example = Object.fromEntries(
    names
      .slice(0, EXAMPLE.names)
      .map((name, at) => [
        textFrom(name).slice(0, EXAMPLE.length),
        USUAL.get(plainName(textFrom(name))) ?? (at === 0 ? 'user' : 'system'),
      ]),
  );
  return invalid(
    `the speaker ${quoted(names[0])} is not known`,
    advice`Say who it is, as with ${option('speakers', example)}. A speaker is ${listed(SPEAKERS, 'or')}.`,
  );
}

/** Knows speakers by their usual names and by those that the user gives. */
export class Speakers {
  readonly #given = new Map<string, Speaker>();
  /** The names in all rows and transcripts so far. */
  readonly #met = new Set<string>();

  constructor(names: SpeakerNames = {}) {
    for (const [name, meant] of Object.entries(names)) {
      const speaker = SPEAKERS.find((speaker) => speaker === plainName(meant));
      if (!speaker) {
        throw invalid(
          `${quoted(meant)} is not a speaker`,
          `Write NAME=SPEAKER, with ${listed(SPEAKERS, 'or')} as the speaker.`,
        );
      }
      this.#given.set(plainName(name), speaker);
    }
  }

  /** For our own format, in which other names are mistakes unless the user gives their meaning. */
  strictly(name: string): string {
    if (this.#given.size === 0 && isSpeaker(name)) return name;
    const plain = plainName(name);
    return this.#given.get(plain) ?? plain;
  }

  knows(name: string): boolean {
    return this.#given.has(plainName(name)) || USUAL.has(plainName(name));
  }

  knowsInProse(name: string): boolean {
    const plain = plainName(name);
    return this.#given.has(plain) || (USUAL.has(plain) && !ALSO_WORDS.has(plain));
  }

  /** The usual meaning of a name in a row or a transcript. */
  of(name: unknown): Speaker {
    const speaker = this.#usual(textFrom(name));
    this.#met.add(plainName(textFrom(name)));
    return speaker;
  }

  /** The usual meaning of a message's role. */
  inMessages(name: string): Speaker {
    return plainName(name) === 'human' ? (this.#given.get('human') ?? 'user') : this.#usual(name);
  }

  /** The speakers of one list of messages. Where roles are a chat's, "system" is a prompt. */
  ofMessages(names: readonly string[], isChat: boolean): SpeakerOf {
    this.#refuseUnknown(names);
    return this.#inContext(names, new Set(names.map(plainName)), isChat);
  }

  /** The speakers of one dialog, in the context of all names that the rows have had. */
  ofRows(rows: readonly { name: string }[], note: ReadContext['note']): SpeakerOf {
    const names = rows.map(({ name }) => name);
    this.#refuseUnknown(names);
    for (const name of names) this.#met.add(plainName(name));
    const speakerOf = this.#inContext(names, this.#met, hasBot(this.#met));
    for (const name of names) {
      const speaker = speakerOf(name);
      if (speaker === this.#usual(name)) continue;
      note(
        advice`The speaker "${plainName(name)}" was read as ${speaker}; ${option('speakers')} says otherwise`,
      );
    }
    return speakerOf;
  }

  #refuseUnknown(names: readonly string[]): void {
    const unknown = names.filter((name) => !this.knows(name));
    if (unknown.length > 0) throw unknownSpeaker([...new Set(unknown)]);
  }

  #usual(name: string): Speaker {
    const plain = plainName(name);
    const speaker = this.#given.get(plain) ?? USUAL.get(plain);
    if (!plain) throw invalid('the speaker is empty', 'Name the speaker of every turn.');
    if (!speaker) throw unknownSpeaker([name]);
    return speaker;
  }

  /** "human", "system" and "agent" depend on who else speaks. */
  #inContext(
    names: readonly string[],
    allNames: ReadonlySet<string>,
    promptIsUsual: boolean,
  ): SpeakerOf {
    const plainNames = names.map(plainName);
    const isUser = (name: string) => this.#usual(name) === 'user';
    const firstAsked = plainNames.findIndex((name) => name === 'human' || isUser(name));
    const systemAnswers = firstAsked >= 0 && plainNames.includes('system', firstAsked);
    // A call centre's log has notices from "system" beside an "agent"; a voice agent's has a prompt.
    const systemIsPrompt =
      hasBot(new Set(plainNames)) ||
      (!systemAnswers && (promptIsUsual || plainNames.includes('agent')));
    return (name) => {
      const plain = plainName(name);
      if (this.#given.has(plain)) return this.#usual(plain);
      if (plain === 'human' && ![...allNames].some(isUser)) return 'user';
      if (plain === 'system' && systemIsPrompt) return 'instruction';
      return plain === 'agent' && hasBot(allNames) ? 'human' : this.#usual(plain);
    };
  }
}

function hasBot(names: ReadonlySet<string>): boolean {
  return BOTS.some((bot) => names.has(bot));
}
