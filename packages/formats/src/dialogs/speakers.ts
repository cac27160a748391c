import type { Speaker } from '@dialometer/core/dialog';
import { listed } from '@dialometer/core/phrases';
import { plainName } from '../input/fields.ts';
import { invalid, quoted } from '../input/findings.ts';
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
const SPEAKERS = Object.keys(USUAL_NAMES) as Speaker[];

/** What the names in a log stand for, where that is not the usual, as in `{agent: 'human'}`. */
export type SpeakerNames = Readonly<Record<string, string>>;

/** Knows speakers by their usual names and by those that the user gives. */
export class Speakers {
  readonly #given = new Map<string, Speaker>();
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

  given(name: unknown): Speaker | undefined {
    return this.#given.get(plainName(textFrom(name)));
  }

  find(name: unknown): Speaker | undefined {
    return this.given(name) ?? this.#usual.get(plainName(textFrom(name)));
  }

  /** `meanings` are a format's own, such as "system" for an instruction in chat messages. */
  of(name: unknown, meanings?: ReadonlyMap<string, Speaker>): Speaker {
    const speaker = this.given(name) ?? meanings?.get(plainName(textFrom(name))) ?? this.find(name);
    if (speaker) return speaker;
    throw invalid(
      `the speaker ${quoted(name)} is not known`,
      `Say who it is with --speakers NAME=SPEAKER, where the speaker is ${listed(SPEAKERS, 'or')}.`,
    );
  }
}
