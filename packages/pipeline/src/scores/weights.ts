import { invalid } from '@dialometer/core/error';
import type { Database } from '@dialometer/store/database';
import type { DialogWeights, GivenWeight } from '@dialometer/store/scores/dialog-groups';
import { fieldValues } from '@dialometer/store/scores/field-values';
import { requireField } from './fields.ts';

/** Li's holistic score weights the dialogs. Without these options, each counts once. */
export interface WeightOptions {
  /** By how common a dialog's kind is in its system. A kind is a value of this field, or a length. */
  readonly typical?: boolean | string;
  /** A key of the dialogs' `meta`. Without `weights`, its values are the weights. */
  readonly weightBy?: string;
  /** The weight of some values of that field. Any other dialog counts once. */
  readonly weights?: Readonly<Record<string, number>>;
}

/** Far from where sums of squared weights would overflow. */
const HEAVIEST = 1e15;

export async function dialogWeights(
  db: Database,
  corpusId: number,
  { typical, weightBy, weights }: WeightOptions,
): Promise<DialogWeights> {
  if (weightBy === undefined ? weights : typical) {
    throw invalid(
      'It is not clear how to weight',
      'Give --typical, or --weight-by with or without --weights.',
    );
  }
  const field = typeof typical === 'string' ? typical : weightBy;
  if (field === undefined) return { kind: typical ? 'typical' : 'equal' };
  const values = await fieldValues(db, corpusId, field);
  requireField(field, values);
  if (typical) return { kind: 'typical', field };

  const rows = weights ? listedWeights(field, values, weights) : ownWeights(field, values);
  const odd = rows.find(({ weight }) => !(weight >= 0 && weight <= HEAVIEST));
  if (odd) {
    const remedy = 'A weight is a number of 0 or more. Give each value one with --weights.';
    throw invalid(`The value "${odd.value}" of "${field}" has no usable weight`, remedy);
  }
  if (rows.length === values.length && rows.every(({ weight }) => weight === 0)) {
    throw invalid('Every dialog has a weight of 0', 'Give some of them a larger one.');
  }
  return { kind: 'given', field, rows };
}

function listedWeights(
  field: string,
  values: readonly (string | null)[],
  weights: Readonly<Record<string, number>>,
): GivenWeight[] {
  const known = new Set(values);
  const unknown = Object.keys(weights).find((value) => !known.has(value));
  if (unknown !== undefined) {
    throw invalid(`No dialog has "${unknown}" as its "${field}"`, 'Correct it in --weights.');
  }
  return Object.entries(weights).map(([value, weight]) => ({ value, weight }));
}

function ownWeights(field: string, values: readonly (string | null)[]): GivenWeight[] {
  return values.map((value) => {
    if (value?.trim()) return { value, weight: Number(value) };
    throw invalid(`Some dialogs have no "${field}"`, 'Weight by a field that every dialog has.');
  });
}
