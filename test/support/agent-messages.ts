// The messages that the tests of agents' logs are made of.

import { script } from './dialog-scripts.ts';
import { jsonLines, readDialogFiles } from './log-files.ts';

export const user = (content: unknown) => ({ role: 'user', content });
export const assistant = (content: unknown) => ({ role: 'assistant', content });
export const read = (...records: unknown[]) =>
  readDialogFiles({ 'a.jsonl': jsonLines(...records) });
export const scripts = async (...records: unknown[]) =>
  (await read(...records)).dialogs.map(script);

export const [ASK, THOUGHT, ERROR, REPLY] = [
  'Any bus?',
  'Look it up.',
  'No data.',
  'I cannot tell.',
];
export const args = { stop: 4 };
export const exchange = [
  `user: ${ASK}`,
  'call find: {"stop":4}',
  `failed find: ${ERROR}`,
  `system: ${REPLY}`,
];

export const HI = ['user: Hi', 'system: Hello'];
export const [hi, hello] = [user('Hi'), assistant('Hello')];
