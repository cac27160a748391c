// What is measured in a dialog, in plain words, and each signal's default weight, which holds before
// any label is known. The weights were set by hand: from -2, a strong sign of a bad dialog, to 2.

import type { Cue } from './cues.ts';

export type Party = 'user' | 'system';

/** The signals of a party's turns that need no word list. */
export const MEASURES = [
  'length',
  'terse',
  'silence',
  'wordLength',
  'numbers',
  'vocabulary',
  'variety',
  'unevenness',
  'repetition',
  'rephrasing',
  'looping',
  'verbatim',
  'stutter',
  'uptake',
  'building',
  'parroting',
  'novelty',
  'question',
  'exclamation',
  'twice',
  'sameTopic',
  'curt',
] as const;

export type TurnSignal = (typeof MEASURES)[number] | Cue;

/** A signal becomes a column for each default weight that it has. `…End` looks at the last turns. */
type DefaultWeights = Partial<Record<Party | `${Party}End`, number>>;

const TURN_SIGNALS: readonly (readonly [TurnSignal, string, DefaultWeights])[] = [
  ['length', 'takes long turns', { user: 0, system: 1 }],
  ['terse', 'says three words or fewer', { user: -0.5, system: 0 }],
  ['silence', 'says nothing', { user: -1, system: -1 }],
  ['wordLength', 'uses long words', { user: 0, system: 1 }],
  ['numbers', 'gives numbers', { system: 0.5 }],
  ['vocabulary', 'uses many different words', { user: 0, system: 1 }],
  ['variety', 'varies the wording', { user: 0.5, system: 1 }],
  ['unevenness', 'varies the length of turns', { system: 0.5 }],
  ['repetition', 'reuses phrases from earlier turns', { user: -1, system: -2 }],
  ['rephrasing', 'rephrases the previous turn', { user: -2, system: -1 }],
  ['looping', 'gets stuck in a loop', { user: -1, system: -2, userEnd: -0.5, systemEnd: -1 }],
  ['verbatim', 'repeats earlier turns word for word', { user: -1, system: -2 }],
  ['stutter', 'repeats words within a turn', { system: -1 }],
  ['uptake', "takes up the OTHER's words", { user: 1, system: 2 }],
  ['building', 'builds on what the OTHER said', { user: 0.5, system: 1 }],
  ['parroting', "echoes the OTHER's phrases", { user: 0, system: 0 }],
  ['novelty', 'brings in new content', { user: 0, system: 1 }],
  ['question', 'asks questions', { user: -0.5, system: 0, userEnd: -0.25, systemEnd: 0 }],
  ['exclamation', 'exclaims', { user: 0.5, system: 0.5 }],
  ['twice', 'speaks again without a reply', { user: -0.5 }],
  ['sameTopic', 'repeats the topic after a long reply', { user: 0 }],
  ['curt', 'answers a long reply with a word or two, and no approval', { user: -0.5 }],
  ['revision', 'asks for a simpler, shorter or more exact answer', { user: -1 }],
  ['retraction', 'takes back what it said', { system: -1 }],
  ['thanks', 'gives thanks', { user: 2, userEnd: 1 }],
  ['praise', 'approves', { user: 2, system: 0.5, userEnd: 1 }],
  ['agreement', 'agrees', { user: 1 }],
  ['laughter', 'laughs', { user: 0.5 }],
  ['farewell', 'says goodbye', { user: 0.5, system: 0 }],
  ['rejection', 'says no', { user: -1, userEnd: -0.5 }],
  ['negation', 'uses negative words such as "not"', { user: -1, userEnd: -0.5 }],
  ['correction', 'corrects the system', { user: -2, userEnd: -1 }],
  ['confusion', 'is confused', { user: -2, userEnd: -1 }],
  ['frustration', 'is frustrated', { user: -2, userEnd: -1 }],
  ['escalation', 'brings up a human agent', { user: -1, system: -0.5 }],
  ['apology', 'apologises', { system: -1, systemEnd: -0.5 }],
  ['incomprehension', 'does not understand', { system: -2, systemEnd: -1 }],
  ['inability', 'cannot help', { system: -1, systemEnd: -0.5 }],
  ['completion', 'delivers a result', { system: 1, systemEnd: 0.5 }],
  ['firstPerson', 'talks about itself', { system: -1 }],
  ['secondPerson', 'talks about the system', { user: -0.5 }],
];

/**
 * How the user reacts, and slips that the system admits. The style of a good reply depends on the
 * kind of system, and a refusal or a hand-over can be just what an agent's policy asks for.
 */
const GENERAL: Record<Party, readonly TurnSignal[]> = {
  user: [
    'thanks',
    'praise',
    'agreement',
    'laughter',
    'rejection',
    'negation',
    'correction',
    'confusion',
    'frustration',
    'curt',
    'revision',
  ],
  system: ['incomprehension', 'retraction'],
};

const DIALOG_SIGNALS = {
  turns: ['number of turns', -1],
  lastWord: ['user has the last word', 0],
  confidence: ['recogniser confidence', 2],
  doubtful: ['turns recognised with low confidence', -1],
  bargeIn: ['user interrupts', -0.5],
  keypad: ['user falls back on the keypad', -0.5],
  misparsed: ['turns annotated as misunderstood', -2],
  latency: ['wait for a reply', -0.5],
  duration: ['duration', -1],
  toolTurns: ['tool calls', 0],
  toolFailures: ['failed tool calls', -2],
  toolRetries: ['retries of a failed tool', -1],
  toolRepeats: ['tool calls that repeat an earlier one exactly', -1],
  unrecovered: ['a failed tool never succeeds', -1],
  handOver: ['hand-over to a person', -2],
  taskSuccess: ['logged task success', 6],
} as const;

export type DialogSignal = keyof typeof DIALOG_SIGNALS;

export interface Column {
  readonly name: string;
  readonly description: string;
  readonly defaultWeight: number;
  /** Whether it points the same way in any kind of dialog. */
  readonly isGeneral: boolean;
}

export interface TurnColumn extends Column {
  readonly signal: TurnSignal;
  readonly atEnd: boolean;
}

export function turnColumns(party: Party): TurnColumn[] {
  const other = party === 'user' ? 'system' : 'user';
  return TURN_SIGNALS.flatMap(([signal, does, defaults]) =>
    [false, true].flatMap((atEnd) => {
      const key = atEnd ? (`${party}End` as const) : party;
      const defaultWeight = defaults[key];
      const description = `${party} ${does.replace('OTHER', other)}${atEnd ? ' near the end' : ''}`;
      return defaultWeight === undefined
        ? []
        : {
            name: `${key}.${signal}`,
            description,
            defaultWeight,
            isGeneral: GENERAL[party].includes(signal),
            signal,
            atEnd,
          };
    }),
  );
}

export const DIALOG_COLUMNS = Object.entries(DIALOG_SIGNALS).map(
  ([name, [description, defaultWeight]]) => ({
    name: name as DialogSignal,
    description,
    defaultWeight,
    isGeneral: true,
  }),
);

/** In the order of a feature row. */
export const COLUMNS: readonly Column[] = [
  ...DIALOG_COLUMNS,
  ...turnColumns('user'),
  ...turnColumns('system'),
];

/** The place of each name in a list. */
export function positionsOf<Name extends string>(names: readonly Name[]) {
  const entries = names.map((name, position) => [name, position]);
  return Object.fromEntries(entries) as Readonly<Record<Name, number>>;
}
