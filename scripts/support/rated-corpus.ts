import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { checkQuestionnaire } from '@dialometer/core/check-questionnaire';
import { groupBy, sumOf } from '@dialometer/core/collections';
import { DEFAULT_SYSTEM, type Dialog } from '@dialometer/core/dialog';
import { isGood, scaleOf } from '@dialometer/core/scale';
import { checkDialog } from '@dialometer/formats/dialogs/canonical';
import type { FeatureSet, LabelledExample, TargetScale } from '@dialometer/ssl/learner';
import Papa from 'papaparse';

export interface RatedDialog {
  readonly dialog: Dialog;
  readonly label: Pick<LabelledExample, 'good' | 'rating' | 'ratings' | 'rater'> & {
    readonly answers?: readonly number[];
  };
}

/** The dialogs of one folder, each with the plain mean of its ratings for the target question. */
export interface CorpusFolder {
  readonly name: string;
  readonly question: string;
  readonly scale: TargetScale;
  readonly dialogs: readonly RatedDialog[];
}

type RatingRow = Record<'dialog_id' | 'rater_id' | 'question' | 'value', string>;

/** Every corpus under `DATA_FOLDER/corpora`, by name. */
export function loadCorpora(dataFolder: string): CorpusFolder[] {
  const parent = join(dataFolder, 'corpora');
  return readdirSync(parent)
    .sort()
    .map((name) => loadCorpus(join(parent, name)));
}

/** Reads a folder with `dialogs.jsonl`, `ratings.csv` and `questionnaire.json`. */
export function loadCorpus(folder: string): CorpusFolder {
  const read = (file: string) => readFileSync(join(folder, file), 'utf8');
  const { target, questions } = checkQuestionnaire(JSON.parse(read('questionnaire.json')));
  const scale = scaleOf(questions.find(({ id }) => id === target)!);
  if (scale?.threshold === undefined) throw new Error(`${folder}: the target has no goodFrom`);
  const { threshold } = scale;

  const rows = Papa.parse<RatingRow>(read('ratings.csv'), { header: true }).data;
  const ratingsOf = groupBy(
    rows.filter(({ question }) => question === target),
    (row) => row.dialog_id,
  );
  const dialogs = read('dialogs.jsonl')
    .split('\n')
    .filter(Boolean)
    .map((line) => checkDialog(JSON.parse(line)))
    .filter(({ id }) => ratingsOf.has(id))
    .map((dialog) => ({ dialog, label: labelOf(ratingsOf.get(dialog.id)!, threshold) }));
  return { name: basename(folder), question: target, scale: { ...scale, threshold }, dialogs };
}

function labelOf(rows: readonly RatingRow[], threshold: number): RatedDialog['label'] {
  const answers = rows.map(({ value }) => Number(value));
  const rating = sumOf(answers, Number) / rows.length;
  const rater = (rows.length === 1 && rows[0]!.rater_id) || undefined;
  return { good: isGood(rating, threshold), rating, ratings: rows.length, rater, answers };
}

/** The corpus as a learner with these features sees it, in the order of `dialogs`. */
export function examplesOf({ dialogs }: CorpusFolder, features: FeatureSet): LabelledExample[] {
  return dialogs.map(({ dialog, label }) => ({
    ...features.extract(dialog),
    system: dialog.system ?? DEFAULT_SYSTEM,
    user: dialog.user,
    task: dialog.task ?? (dialog.meta?.task as string | undefined),
    ...label,
  }));
}

/** A corpus's `judge.csv`, if it has one: its columns, and their values by dialog id. */
export function loadJudge(dataFolder: string, corpus: string) {
  const file = join(dataFolder, 'corpora', corpus, 'judge.csv');
  if (!existsSync(file)) return undefined;
  const text = readFileSync(file, 'utf8');
  const [header, ...rows] = Papa.parse<string[]>(text, { skipEmptyLines: true }).data;
  const scores = new Map(
    rows.map(([id, ...cells]) => [id!, Float32Array.from(cells, Number.parseFloat)]),
  );
  return { scoreNames: header!.slice(1), scores };
}
