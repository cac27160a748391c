import type { Dialog, Turn } from '@dialometer/core/dialog';
import { expect, it } from 'vitest';
import { EVENTS, interactionFeatures } from './features.ts';

const system = (text: string, more?: Partial<Turn>): Turn => ({ speaker: 'system', text, ...more });
const user = (text: string, more?: Partial<Turn>): Turn => ({ speaker: 'user', text, ...more });

function tagsOf(aspect: string, turns: Turn[]): string[] {
  const { tokens } = interactionFeatures.extract({ id: 'a', turns });
  return Array.from(tokens!, (token) => EVENTS[token]!)
    .filter((event) => event.startsWith(`${aspect}_`))
    .map((event) => event.slice(aspect.length + 1));
}

function parametersOf(dialog: Omit<Dialog, 'id'>) {
  const { values } = interactionFeatures.extract({ id: 'a', ...dialog });
  return Object.fromEntries(interactionFeatures.columns.map((name, at) => [name, values[at]]));
}

it('prefers annotations to anything it could derive', () => {
  const turns = [
    system('Where to?', { speechAct: 'info', confirmation: 'explicit', voice: 'canned' }),
    user('the airport', { confidence: 0.99, parsing: 'partial' }),
    system('One moment, if you please.', { voice: 'tts' }),
  ];
  expect(parametersOf({ turns, taskSuccess: false })).toMatchObject({
    task_success: 0,
    turns: 3,
    words_per_system_turn: 3.5,
    canned_share: 0.5,
    parsing_partial: 1,
    parsing_correct: 0,
    confirmation_explicit: 1,
    speech_act_info: 2,
  });
  expect(parametersOf({ turns: [] })).toMatchObject({ task_success: NaN, canned_share: NaN });
});

it('derives tags from acts and confidence', () => {
  const turns = [
    system('', { acts: ['request', 'request'] }),
    user('a', { confidence: 0.9 }),
    system('', { acts: ['impl-conf', 'request'] }),
    user('b', { confidence: 0.5 }),
    system('', { acts: ['expl-conf', 'select'] }),
    user('c', { confidence: 0.1 }),
    system('', { acts: ['inform'] }),
    user('d', { confidence: 0.9 }),
    system('', { acts: ['repeat'] }),
  ];
  expect(tagsOf('parsing', turns)).toEqual(['correct', 'partial', 'incorrect', 'failed']);
  expect(tagsOf('confirmation', turns)).toEqual([
    'not_applicable',
    'implicit',
    'explicit',
    'none',
    'none',
  ]);
  expect(tagsOf('speech_act', turns)).toEqual(['complex', 'simple', 'selection', 'info', 'info']);
});

it('derives tags from plain text', () => {
  const turns = [
    system('How can I help?'),
    user('a bus'),
    system("Sorry, I didn't catch that."),
    user('to Oakland'),
    system('Did you say Auckland?'),
    user('No, I said Oakland'),
    system('To Oakland, now or later?'),
  ];
  expect(tagsOf('parsing', turns)).toEqual(['failed', 'incorrect', 'correct']);
  expect(tagsOf('confirmation', turns)).toEqual(['not_applicable', 'none', 'explicit', 'implicit']);
  expect(tagsOf('speech_act', turns)).toEqual(['complex', 'info', 'simple', 'selection']);
});
