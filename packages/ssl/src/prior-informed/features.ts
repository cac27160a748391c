import type { Dialog, Turn } from '@dialometer/core/dialog';
import type { FeatureRow, FeatureSet } from '../learner.ts';
import { cuesOf } from './cues.ts';
import { BUCKET_BITS, Side } from './side.ts';
import { COLUMNS, DIALOG_SIGNALS, positionsOf, SYSTEM_SIGNALS, USER_SIGNALS } from './signals.ts';
import { WordReader } from './words.ts';

const LOW_CONFIDENCE = 0.5;

// Scratch space, shared by all calls so that a dialog allocates nothing but its row.
const reader = new WordReader();
const user = new Side(USER_SIGNALS);
const system = new Side(SYSTEM_SIGNALS);
const at = positionsOf(DIALOG_SIGNALS);

export const dialogFeatures: FeatureSet = {
  name: 'signals',
  version: 1,
  columns: COLUMNS.map(({ name }) => name),
  extract,
};

function extract(dialog: Dialog): FeatureRow {
  readTurns(dialog.turns);
  const values = new Float32Array(COLUMNS.length);
  writeDialogSignals(dialog, values, system.write(values, user.write(values, 0)));
  const tokens = new Uint32Array(user.vocabularySize + system.vocabularySize);
  for (let i = 0; i < user.vocabularySize; i++) tokens[i] = user.vocabulary[i]!;
  for (let i = 0; i < system.vocabularySize; i++) {
    tokens[user.vocabularySize + i] = system.vocabulary[i]! + (1 << BUCKET_BITS);
  }
  return { values, tokens };
}

function readTurns(turns: readonly Turn[]): void {
  let userTurns = 0;
  let systemTurns = 0;
  for (const { speaker } of turns) {
    if (speaker === 'user') userTurns++;
    else if (speaker === 'system') systemTurns++;
  }
  user.begin(userTurns);
  system.begin(systemTurns);

  let waiting = false;
  for (const { speaker, text, acts } of turns) {
    if (speaker === 'human') waiting = false;
    if (speaker !== 'user' && speaker !== 'system') continue;
    const actCues = acts ? cuesOfActs(acts) : 0;
    reader.read(text);
    if (speaker === 'user') {
      user.hear(reader, system, actCues);
      if (reader.questionMarks > 1) user.note(user.at.insistence, 1);
      if (waiting) user.note(user.at.unanswered, 1);
    } else {
      system.hear(reader, user, actCues);
      system.note(system.at.stutter, system.stutter);
      system.note(system.at.parroting, system.parroting);
      if (waiting && user.asked && system.asked) system.note(system.at.evasion, 1);
    }
    waiting = speaker === 'user';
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

/** A share of nothing comes out as NaN, which marks the signal as missing. */
function writeDialogSignals({ turns, taskSuccess }: Dialog, values: Float32Array, from: number) {
  let userTurns = 0;
  let recognised = 0;
  let confidence = 0;
  let doubtful = 0;
  let bargeIns = 0;
  let keyed = 0;
  let parsed = 0;
  let misparsed = 0;
  let replies = 0;
  let latency = 0;
  let toolTurns = 0;
  let toolFailures = 0;
  let handOver = 0;
  let duration = Number.NaN;
  let askedAt: number | undefined;
  for (const turn of turns) {
    duration = turn.end ?? turn.start ?? duration;
    if (turn.parsing) parsed++;
    if (turn.parsing && turn.parsing !== 'correct') misparsed++;
    if (turn.speaker === 'user') {
      userTurns++;
      askedAt = turn.end ?? turn.start;
      if (turn.bargeIn) bargeIns++;
      if (turn.dtmf) keyed++;
      if (turn.confidence === undefined) continue;
      recognised++;
      confidence += turn.confidence;
      if (turn.confidence < LOW_CONFIDENCE) doubtful++;
    } else if (turn.speaker === 'system' && askedAt !== undefined && turn.start !== undefined) {
      replies++;
      latency += Math.max(0, turn.start - askedAt);
      askedAt = undefined;
    } else if (turn.speaker === 'tool') {
      toolTurns++;
      if (turn.tool?.failed) toolFailures++;
    } else if (turn.speaker === 'human') handOver = 1;
  }
  values[from + at.turns] = Math.log1p(userTurns);
  values[from + at.lastWord] = turns.at(-1)?.speaker === 'user' ? 1 : 0;
  values[from + at.confidence] = confidence / recognised;
  values[from + at.doubtful] = doubtful / recognised;
  values[from + at.bargeIn] = bargeIns / userTurns;
  values[from + at.keypad] = keyed / userTurns;
  values[from + at.misparsed] = misparsed / parsed;
  values[from + at.latency] = Math.log1p(latency / replies);
  values[from + at.duration] = Math.log1p(duration);
  values[from + at.toolCalls] = Math.log1p(toolTurns);
  values[from + at.toolFailures] = Math.log1p(toolFailures);
  values[from + at.handOver] = handOver;
  values[from + at.taskSuccess] = Number(taskSuccess);
}
