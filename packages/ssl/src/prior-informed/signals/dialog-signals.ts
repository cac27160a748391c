// The signals that come from a log's fields and not from its text. A share of nothing comes out as
// NaN, which marks the signal as missing.

import type { Dialog, Turn } from '@dialometer/core/dialog';
import { DIALOG_COLUMNS, positionsOf } from './columns.ts';
import type { ToolUse } from './tool-use.ts';

const at = positionsOf(DIALOG_COLUMNS.map(({ name }) => name));
const LOW_CONFIDENCE = 0.5;

export function writeDialogSignals(
  { turns, taskSuccess }: Dialog,
  toolUse: ToolUse | undefined,
  values: Float32Array,
): void {
  writeInput(turns, values);
  writeTiming(turns, values);
  writeEvents(turns, values);
  if (toolUse) writeToolUse(toolUse, values);
  values[at.lastWord] = Number(turns.at(-1)?.speaker === 'user');
  values[at.taskSuccess] = Number(taskSuccess);
}

function writeInput(turns: readonly Turn[], values: Float32Array): void {
  let userTurns = 0;
  let bargeIns = 0;
  let keyed = 0;
  let recognised = 0;
  let confidence = 0;
  let doubtful = 0;
  for (const turn of turns) {
    if (turn.speaker !== 'user') continue;
    userTurns++;
    if (turn.bargeIn) bargeIns++;
    if (turn.dtmf) keyed++;
    if (turn.confidence === undefined) continue;
    recognised++;
    confidence += turn.confidence;
    if (turn.confidence < LOW_CONFIDENCE) doubtful++;
  }
  values[at.turns] = Math.log1p(userTurns);
  values[at.bargeIn] = bargeIns / userTurns;
  values[at.keypad] = keyed / userTurns;
  values[at.confidence] = confidence / recognised;
  values[at.doubtful] = doubtful / recognised;
}

function writeTiming(turns: readonly Turn[], values: Float32Array): void {
  let duration = Number.NaN;
  let replies = 0;
  let waited = 0;
  let askedAt: number | undefined;
  for (const { speaker, start, end } of turns) {
    duration = end ?? start ?? duration;
    if (speaker === 'user') askedAt = end ?? start;
    if (speaker !== 'system' || askedAt === undefined || start === undefined) continue;
    replies++;
    waited += Math.max(0, start - askedAt);
    askedAt = undefined;
  }
  values[at.latency] = Math.log1p(waited / replies);
  values[at.duration] = Math.log1p(duration);
}

function writeEvents(turns: readonly Turn[], values: Float32Array): void {
  let parsed = 0;
  let misparsed = 0;
  let toolTurns = 0;
  for (const { speaker, parsing } of turns) {
    if (parsing) parsed++;
    if (parsing && parsing !== 'correct') misparsed++;
    if (speaker === 'tool') toolTurns++;
    if (speaker === 'human') values[at.handOver] = 1;
  }
  values[at.misparsed] = misparsed / parsed;
  values[at.toolTurns] = Math.log1p(toolTurns);
}

function writeToolUse(use: ToolUse, values: Float32Array): void {
  values[at.toolFailures] = Math.log1p(use.failures);
  values[at.toolRetries] = Math.log1p(use.retries);
  values[at.toolRepeats] = Math.log1p(use.repeats);
  values[at.unrecovered] = Number(use.unrecovered);
}
