import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ScaledQuestion } from '@dialometer/core/questionnaire';
import Papa from 'papaparse';

export interface CrowdSet {
  readonly name: string;
  readonly folder: string;
  readonly question: ScaledQuestion;
  readonly rows: readonly { dialog: number; rater: number; value: number }[];
  readonly truth: ReadonlyMap<number, number>;
}

/** The files do not say whether their labels have an order. */
const ORDINAL_SETS = ['web'];

type Row = Record<'item' | 'worker' | 'label', number>;

/** Every folder under `DATA_FOLDER/crowd`, each with `ratings.csv` and `truth.csv`. */
export function loadCrowdSets(dataFolder: string): CrowdSet[] {
  const parent = join(dataFolder, 'crowd');
  return readdirSync(parent)
    .sort()
    .map((name) => {
      const folder = join(parent, name);
      const read = (file: string) =>
        Papa.parse<Row>(readFileSync(join(folder, file), 'utf8'), {
          header: true,
          dynamicTyping: true,
          skipEmptyLines: true,
        }).data;
      const rows = read('ratings.csv').map(({ item, worker, label }) => ({
        dialog: item,
        rater: worker,
        value: label,
      }));
      const values = [...new Set(rows.map(({ value }) => value))].sort((a, b) => a - b);
      const question: ScaledQuestion = {
        id: 'label',
        prompt: 'Which label fits?',
        type: ORDINAL_SETS.includes(name) ? 'ordinal' : 'nominal',
        options: values.map((value) => ({ value, label: `${value}` })),
      };
      const truth = new Map(read('truth.csv').map(({ item, label }) => [item, label]));
      return { name, folder, question, rows, truth };
    });
}

/** An item without a label counts as wrong. */
export function accuracyOn({ truth }: CrowdSet, labels: ReadonlyMap<number, unknown>): number {
  return [...truth].filter(([item, label]) => labels.get(item) === label).length / truth.size;
}
