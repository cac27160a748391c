import type { Dialog } from '@dialometer/core/dialog';

/** The table of turns that an import reads back. */
export const TURN_COLUMNS = [
  'dialog_id',
  'system',
  'user',
  'task_success',
  'turn',
  'speaker',
  'text',
  'start',
  'end',
  'acts',
  'confidence',
  'barge_in',
  'dtmf',
  'audio',
  'meta',
  'started_at',
  'task',
] as const;

export function turnRows(dialog: Dialog): Record<(typeof TURN_COLUMNS)[number], unknown>[] {
  const { id, system, user, startedAt, task, taskSuccess, meta, turns } = dialog;
  return turns.map(
    ({ speaker, text, start, end, acts, confidence, bargeIn, dtmf, audio }, index) => ({
      dialog_id: id,
      system,
      user,
      task_success: taskSuccess,
      turn: index + 1,
      speaker,
      text,
      start,
      end,
      acts,
      confidence,
      barge_in: bargeIn,
      dtmf,
      audio,
      meta: index === 0 ? meta : undefined,
      started_at: startedAt,
      task,
    }),
  );
}
