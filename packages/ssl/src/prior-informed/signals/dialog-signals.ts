import type { Dialog } from '@dialometer/core/dialog';
import { DIALOG_COLUMNS, positionsOf } from './columns.ts';

const at = positionsOf(DIALOG_COLUMNS.map(({ name }) => name));
const LOW_CONFIDENCE = 0.5;

/** A share of nothing comes out as NaN, which marks the signal as missing. */
export function writeDialogSignals({ turns, taskSuccess }: Dialog, values: Float32Array) {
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
  values[at.turns] = Math.log1p(userTurns);
  values[at.lastWord] = turns.at(-1)?.speaker === 'user' ? 1 : 0;
  values[at.confidence] = confidence / recognised;
  values[at.doubtful] = doubtful / recognised;
  values[at.bargeIn] = bargeIns / userTurns;
  values[at.keypad] = keyed / userTurns;
  values[at.misparsed] = misparsed / parsed;
  values[at.latency] = Math.log1p(latency / replies);
  values[at.duration] = Math.log1p(duration);
  values[at.toolTurns] = Math.log1p(toolTurns);
  values[at.toolFailures] = Math.log1p(toolFailures);
  values[at.handOver] = handOver;
  values[at.taskSuccess] = Number(taskSuccess);
}
