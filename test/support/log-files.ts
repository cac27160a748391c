// Reads small files as an import does, without a database.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Dialog } from '@dialometer/core/dialog';
import type { Questionnaire } from '@dialometer/core/questionnaire';
import { silentReporter } from '@dialometer/core/reporter';
import type { Reading } from '@dialometer/formats/input/read-files';
import type { RatingRow } from '@dialometer/formats/ratings/rating-row';
import { readRatings } from '@dialometer/formats/ratings/read-ratings';
import { checkedDialogs, type DialogInput } from '@dialometer/pipeline/import/import-dialogs';
import { type InputOptions, reportOn, startReading } from '@dialometer/pipeline/import/input';

export type Files = Record<string, string | Uint8Array>;

export const survey: Questionnaire = {
  id: 'survey',
  target: 'overall',
  questions: [
    {
      id: 'overall',
      prompt: 'How was it?',
      type: 'ordinal',
      options: ['awful', 'poor', 'fair', 'good', 'very good'].map((label, index) => ({
        value: index + 1,
        label,
      })),
      goodFrom: 4,
    },
    { id: 'pace', prompt: 'How fast was it?', type: 'interval', min: -5, max: 5 },
    { id: 'comment', prompt: 'Anything else?', type: 'text' },
  ],
};

export function jsonLines(...values: unknown[]): string {
  return values.map((value) => `${JSON.stringify(value)}\n`).join('');
}

export function readDialogFiles(files: Files, options: DialogInput = {}) {
  return withFiles(files, options, async (reading) => {
    const dialogs: Dialog[] = [];
    for await (const { item } of checkedDialogs(reading)) {
      dialogs.push(JSON.parse(JSON.stringify({ ...item.dialog, turns: JSON.parse(item.turns) })));
    }
    return { dialogs };
  });
}

export function readRatingFiles(files: Files, options: InputOptions = {}, questionnaire = survey) {
  return withFiles(files, options, async (reading) => {
    const ratings: RatingRow[] = [];
    for await (const { item } of readRatings(reading.files, questionnaire, reading))
      ratings.push(item);
    const brief = ratings.map(({ dialogId, raterId, question, value }) => [
      dialogId,
      raterId,
      question,
      value,
    ]);
    return { ratings, brief };
  });
}

/** A name with a slash puts the file into a folder, and it is the folder that gets read. */
async function withFiles<Result>(
  files: Files,
  options: InputOptions,
  read: (reading: Reading & { files: string[] }) => Promise<Result>,
) {
  const folder = mkdtempSync(join(tmpdir(), 'dialometer-logs-'));
  try {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    }
    const paths = Object.keys(files).map((name) => join(folder, name.split('/')[0]!));
    const reading = startReading({ ...options, files: paths }, silentReporter);
    const result = await read(reading);
    const report = reportOn(reading);
    return { ...result, ...report, noted: report.notes.map(({ note }) => note).join('\n') };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
