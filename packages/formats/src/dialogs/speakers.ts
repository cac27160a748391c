import type { Speaker } from '@dialometer/core/dialog';
import type { DialometerError } from '@dialometer/core/error';
import { invalid } from '@dialometer/core/error';
import { listed, quoted } from '@dialometer/core/phrases';
import { plainName } from '../input/fields.ts';
import { textFrom } from '../input/values.ts';

const USUAL_NAMES: Record<Speaker, readonly string[]> = {
  user: ['u', 'usr', 'customer', 'caller', 'client', 'visitor', 'guest', 'end user', 'contact'],
  system: [
    's',
    'sys',
    'bot',
    'assistant',
    'agent',
    'ai',
    'chatbot',
    'gpt',
    'model',
    'ivr',
    'virtual agent',
  ],
  human: ['human agent', 'live agent', 'operator', 'representative', 'advisor'],
  tool: ['function', 'api', 'observation'],
  instruction: ['developer', 'system prompt'],
};
const BOTS = ['bot', 'chatbot', 'assistant', 'ai', 'ivr', 'virtualagent'];
const SPEAKERS = Object.keys(USUAL_NAMES) as Speaker[];

/** What the names in a log stand for, where that is not the usual, as in `{agent: 'human'}`. */
export type SpeakerNames = Readonly<Record<string, string>>;

export function unknownSpeaker(name: unknown): DialometerError {
  return invalid(
    `the speaker ${quoted(name)} is not known`,
    `Say who it is with --speakers NAME=SPEAKER, where the speaker is ${listed(SPEAKERS, 'or')}.`,
  );
}

/** Knows speakers by their usual names and by those that the user gives. */
export class Speakers {
  readonly #given = new Map<string, Speaker>();
  readonly #met = new Map<string, Speaker>();
  readonly #usual = new Map(
    SPEAKERS.flatMap((speaker) =>
      [speaker, ...USUAL_NAMES[speaker]].map((name) => [plainName(name), speaker] as const),
    ),
  );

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
    if (this.#given.size === 0 && SPEAKERS.includes(name as Speaker)) return name;
    const plain = plainName(name);
    return this.#given.get(plain) ?? plain;
  }

  knows(name: string): boolean {
    return this.#given.has(plainName(name)) || this.#usual.has(plainName(name));
  }

  /** `meanings` are a format's own, such as "system" for an instruction in chat messages. */
  of(name: unknown, meanings?: ReadonlyMap<string, Speaker>): Speaker {
    const plain = plainName(textFrom(name));
    const speaker = this.#given.get(plain) ?? meanings?.get(plain) ?? this.#usual.get(plain);
    if (!plain) throw invalid('the speaker is empty', 'Name the speaker of every turn.');
    if (!speaker) throw unknownSpeaker(name);
    if (!meanings) this.#met.set(plain, speaker);
    return speaker;
  }

  /** Three names depend on who else speaks. Ask after `of` has met the others. */
  inCompany(name: string, note: (note: string) => void): Speaker {
    const plain = plainName(name);
    const speaker = this.#given.has(plain) ? undefined : this.#otherMeaning(plain);
    if (!speaker) return this.of(name);
    note(`The speaker "${plain}" was read as ${speaker}; --speakers says otherwise`);
    return speaker;
  }

  #otherMeaning(name: string): Speaker | undefined {
    const met = this.#met;
    if (name === 'human' && ![...met.values()].includes('user')) return 'user';
    if (name === 'system' && met.has('assistant')) return 'instruction';
    if (name === 'agent' && BOTS.some((bot) => met.has(bot))) return 'human';
    return undefined;
  }
}
