import type { Dialog, Turn } from '@dialometer/core/dialog';
import type { FeatureRow, FeatureSet } from '../../learner.ts';
import { COLUMNS, DIALOG_COLUMNS } from './columns.ts';
import { cuesOf } from './cues.ts';
import { writeDialogSignals } from './dialog-signals.ts';
import { BUCKETS, PartyTally } from './party-tally.ts';
import { type ToolUse, toolUseOf } from './tool-use.ts';
import { hashOf, WordReader } from './words.ts';

/** A term is the bucket of a word, counted apart for the user and the system. 0 is no term. */
export const TERMS = 2 * BUCKETS;
/** A row keeps each party's last new words, and the first tool events, up to this many. */
const MOST_TERMS = 200;

// Scratch space, shared by all calls so that a dialog allocates nothing but its row.
const reader = new WordReader();
const user = new PartyTally('user');
const system = new PartyTally('system');

/**
 * The signals of `columns.ts` as values. The tokens hold the dialog's terms, two to a token. Then,
 * if it used tools, come the hash of their set and those of its tool events. The last token counts
 * these hashes.
 */
export const dialogFeatures: FeatureSet = {
  name: 'signals',
  version: 4,
  columns: COLUMNS.map(({ name }) => name),
  extract(dialog: Dialog): FeatureRow {
    tallyTurns(dialog.turns);
    const values = new Float32Array(COLUMNS.length);
    const hasTools = dialog.turns.some(({ speaker }) => speaker === 'tool');
    const toolUse = hasTools ? toolUseOf(dialog.turns) : undefined;
    writeDialogSignals(dialog, toolUse, values);
    system.write(values, user.write(values, DIALOG_COLUMNS.length));
    return { values, tokens: packTokens(toolUse ? toolHashes(toolUse) : []) };
  },
};

export function termCount({ tokens }: FeatureRow): number {
  return tokens ? 2 * (tokens.length - 1 - tokens[tokens.length - 1]!) : 0;
}

export function termAt({ tokens }: FeatureRow, index: number): number {
  return (tokens![index >> 1]! >>> (16 * (index & 1))) & 0xffff;
}

/** The same for dialogs that called the same tools, and 0 for those that called none. */
export function toolSetKey(row: FeatureRow): number {
  return row.tokens?.[termCount(row) / 2] ?? 0;
}

/** The `hashOf` each event of `ToolUse`. */
export function toolEventKeys(row: FeatureRow): Iterable<number> {
  return Array.from(row.tokens?.subarray(termCount(row) / 2 + 1, -1) ?? [], (key) => key | 0);
}

function toolHashes({ names, events }: ToolUse): number[] {
  return [[...names].sort().join('\n'), ...events.keys()].slice(0, MOST_TERMS).map(hashOf);
}

function packTokens(tools: readonly number[]): Uint32Array {
  const userTerms = Math.min(user.vocabularySize, MOST_TERMS);
  const count = userTerms + Math.min(system.vocabularySize, MOST_TERMS);
  const pairs = (count + 1) >> 1;
  const tokens = new Uint32Array(pairs + tools.length + 1);
  tokens.set(tools, pairs);
  tokens[pairs + tools.length] = tools.length;
  for (let index = 0; index < count; index++) {
    const term =
      index < userTerms
        ? user.vocabulary[user.vocabularySize - userTerms + index]!
        : system.vocabulary[system.vocabularySize - count + index]! + BUCKETS;
    tokens[index >> 1]! |= term << (16 * (index & 1));
  }
  return tokens;
}

function tallyTurns(turns: readonly Turn[]): void {
  let userTurns = 0;
  let systemTurns = 0;
  for (const { speaker } of turns) {
    if (speaker === 'user') userTurns++;
    else if (speaker === 'system') systemTurns++;
  }
  user.begin(userTurns);
  system.begin(systemTurns);

  let previous: Turn['speaker'] | undefined;
  for (const { speaker, text, acts } of turns) {
    if (speaker === 'user' || speaker === 'system') {
      const actCues = acts ? cuesOfActs(acts) : 0;
      reader.read(text);
      if (speaker === 'user') user.addTurn(reader, system, actCues, previous === speaker);
      else system.addTurn(reader, user, actCues, previous === speaker);
    }
    previous = speaker;
  }
}

function cuesOfActs(acts: readonly string[]): number {
  let cues = 0;
  for (const act of acts) {
    reader.read(act);
    for (let index = 0; index < reader.count; index++) cues |= cuesOf(reader.words[index]!);
  }
  return cues;
}
