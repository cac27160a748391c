import type { Dialog } from '@dialometer/core/dialog';
import type { FeatureSet } from '../learner.ts';
import { countWords, meanOver } from '../turn-measures.ts';
import { confirmationOf, parsingOf, speechActOf } from './annotations.ts';

/** Each aspect of Table 1 is a chain of its own, since their combinations would be too rare. */
const TAGS = {
  parsing: ['failed', 'incorrect', 'partial', 'correct'],
  confirmation: ['explicit', 'implicit', 'none', 'not-applicable'],
  speech_act: ['complex', 'simple', 'selection', 'info'],
  prompt: ['short', 'medium', 'long'],
  voice: ['tts', 'canned'],
  task: ['success', 'failure'],
} as const;

type Aspect = keyof typeof TAGS;
type Chains = { [Name in Aspect]: (typeof TAGS)[Name][number][] };

const ASPECTS = Object.keys(TAGS) as Aspect[];
const COUNTED = ['parsing', 'confirmation', 'speech_act'] as const;

/**
 * What a token stands for. An aspect's name opens its chain and ends the one before, so the chance
 * of that step tells a Markov chain how many turns dialogs have.
 */
export const EVENTS = ASPECTS.flatMap((aspect) => [
  aspect,
  ...TAGS[aspect].map((tag) => eventName(aspect, tag)),
]);

/** Table 1: its interaction parameters are the values, and its annotated features the tokens. */
export const interactionFeatures: FeatureSet = {
  name: 'interaction',
  version: 1,
  columns: [
    'task_success',
    'turns',
    'words_per_system_turn',
    'canned_share',
    ...COUNTED.flatMap((aspect) => TAGS[aspect].map((tag) => eventName(aspect, tag))),
  ],
  extract(dialog) {
    const chains = chainsOf(dialog);
    const prompts = dialog.turns.filter(({ speaker }) => speaker === 'system');
    const values = Float32Array.of(
      Number(dialog.taskSuccess),
      chains.parsing.length + prompts.length,
      meanOver(prompts, ({ text }) => countWords(text)),
      countOf(chains.voice, 'canned') / chains.voice.length,
      ...COUNTED.flatMap((aspect) => TAGS[aspect].map((tag) => countOf(chains[aspect], tag))),
    );
    return { values, tokens: Uint32Array.from(ASPECTS.flatMap((name) => tokensOf(chains, name))) };
  },
};

function chainsOf({ turns: all, taskSuccess }: Dialog): Chains {
  const turns = all.filter(({ speaker }) => speaker === 'user' || speaker === 'system');
  const chains: Chains = {
    parsing: [],
    confirmation: [],
    speech_act: [],
    prompt: [],
    voice: [],
    task: taskSuccess === undefined ? [] : [taskSuccess ? 'success' : 'failure'],
  };
  for (const [index, turn] of turns.entries()) {
    if (turn.speaker === 'user') {
      chains.parsing.push(parsingOf(turn, turns.slice(index + 1, index + 3)));
      continue;
    }
    chains.confirmation.push(confirmationOf(turn, turns[index - 1]));
    chains.speech_act.push(speechActOf(turn));
    chains.prompt.push(promptLength(countWords(turn.text)));
    if (turn.voice) chains.voice.push(turn.voice);
  }
  return chains;
}

const FEWEST_WORDS = { medium: 10, long: 20 };

function promptLength(words: number) {
  if (words >= FEWEST_WORDS.long) return 'long';
  return words >= FEWEST_WORDS.medium ? 'medium' : 'short';
}

function tokensOf(chains: Chains, aspect: Aspect): number[] {
  const opening = EVENTS.indexOf(aspect);
  const tags: readonly string[] = TAGS[aspect];
  return [opening, ...chains[aspect].map((tag) => opening + 1 + tags.indexOf(tag))];
}

function eventName(aspect: Aspect, tag: string): string {
  return `${aspect}_${tag.replace('-', '_')}`;
}

function countOf(chain: readonly string[], tag: string): number {
  return chain.filter((other) => other === tag).length;
}
