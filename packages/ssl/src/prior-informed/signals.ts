import type { Cue } from './cues.ts';

export interface Signal {
  /** In plain words, for explanations. */
  readonly description: string;
  /** What to expect before any label: from -2 (a strong sign of a bad dialog) to 2. */
  readonly lean: number;
  /** Set where the signal is just that a turn holds this cue. */
  readonly cue?: Cue;
}

const signal = (description: string, lean: number, cue?: Cue): Signal => ({
  description,
  lean,
  cue,
});

/** Measured on each turn of the user, and averaged over the whole dialog and over its end. */
export const USER_SIGNALS = {
  length: signal('length of user turns', 0),
  silence: signal('user turns without words', -1),
  repetition: signal('user reuses earlier phrases', -1),
  rephrasing: signal('user restates the last turn', -2),
  verbatim: signal('user repeats a turn word for word', -1),
  uptake: signal('user takes up what the system said', 1),
  novelty: signal('user brings new words', 0),
  question: signal('user asks questions', -0.5),
  exclamation: signal('user exclaims', 0.5),
  insistence: signal('user doubles question marks', -0.5),
  unanswered: signal('user speaks again without a reply', -0.5),
  thanks: signal('user gives thanks', 2, 'thanks'),
  praise: signal('user approves', 2, 'praise'),
  agreement: signal('user agrees', 1, 'agreement'),
  laughter: signal('user laughs', 0.5, 'laughter'),
  farewell: signal('user says goodbye', 0.5, 'farewell'),
  rejection: signal('user says no', -1, 'rejection'),
  negation: signal('user negates', -1, 'negation'),
  correction: signal('user corrects the system', -2, 'correction'),
  confusion: signal('user is confused', -2, 'confusion'),
  frustration: signal('user is frustrated', -2, 'frustration'),
  escalation: signal('user asks for a person', -1, 'escalation'),
};

/** The same for the turns of the system. */
export const SYSTEM_SIGNALS = {
  length: signal('length of system turns', 1),
  silence: signal('system turns without words', -1),
  repetition: signal('system reuses earlier phrases', -2),
  rephrasing: signal('system restates the last turn', -1),
  verbatim: signal('system repeats a turn word for word', -2),
  uptake: signal('system takes up what the user said', 2),
  novelty: signal('system brings new words', 1),
  question: signal('system asks questions', 0),
  exclamation: signal('system exclaims', 0.5),
  stutter: signal('system repeats itself within a turn', -1),
  parroting: signal('system copies phrases of the user', 0),
  evasion: signal('system answers a question with a question', -0.5),
  praise: signal('system approves', 0.5, 'praise'),
  farewell: signal('system says goodbye', 0, 'farewell'),
  apology: signal('system apologises', -1, 'apology'),
  incomprehension: signal('system does not understand', -2, 'incomprehension'),
  inability: signal('system cannot help', -1, 'inability'),
  completion: signal('system delivers a result', 1, 'completion'),
  escalation: signal('system offers a person', -0.5, 'escalation'),
};

/** Measured once for each dialog. */
export const DIALOG_SIGNALS = {
  turns: signal('number of turns', -1),
  lastWord: signal('user has the last word', 0),
  confidence: signal('recogniser confidence', 2),
  doubtful: signal('turns recognised with low confidence', -1),
  bargeIn: signal('user interrupts', -0.5),
  keypad: signal('user falls back on the keypad', -0.5),
  misparsed: signal('turns annotated as misunderstood', -2),
  latency: signal('wait for a reply', -0.5),
  duration: signal('duration', -1),
  toolCalls: signal('number of tool turns', 0),
  toolFailures: signal('failed tool calls', -2),
  handOver: signal('hand-over to a person', -2),
  taskSuccess: signal('logged task success', 6),
};

/** The signal behind each column of a feature row. */
export const COLUMNS: readonly (Signal & { readonly name: string; readonly late: boolean })[] = [
  ...columnsOf('user', USER_SIGNALS, false),
  ...columnsOf('user', USER_SIGNALS, true),
  ...columnsOf('system', SYSTEM_SIGNALS, false),
  ...columnsOf('system', SYSTEM_SIGNALS, true),
  ...columnsOf('dialog', DIALOG_SIGNALS, false),
];

function columnsOf(group: string, signals: Record<string, Signal>, late: boolean) {
  return Object.entries(signals).map(([name, measured]) => ({
    ...measured,
    name: `${group}.${name}${late ? '.late' : ''}`,
    late,
  }));
}

/** The position of each signal within its group. */
export function positionsOf<Name extends string>(signals: Record<Name, Signal>) {
  return Object.fromEntries(Object.keys(signals).map((name, index) => [name, index])) as Readonly<
    Record<Name, number>
  >;
}
