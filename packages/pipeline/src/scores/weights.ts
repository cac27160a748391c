import { advice, option } from '@dialometer/core/advice';
import { increment } from '@dialometer/core/collections';
import { DialometerError, invalid } from '@dialometer/core/error';
import type { Population } from './population.ts';

/** Li's holistic score weights the dialogs. Without these options, each counts once. */
export interface WeightOptions {
  /** By how common a dialog's kind is in its system. A kind is a value of this field, or a length. */
  readonly typical?: boolean | string;
  /** A key of the dialogs' `meta`. Without `weights`, its values are the weights. */
  readonly weightBy?: string;
  /** The weight of some values of that field. Any other dialog counts once. */
  readonly weights?: Readonly<Record<string, number>>;
}

type Columns = Omit<Population, 'weights'>;

/** Far from where sums of squared weights would overflow. */
const HEAVIEST = 1e15;

export function weightingOf({ typical, weightBy }: WeightOptions) {
  if (typical) return 'typical';
  return weightBy === undefined ? 'equal' : 'given';
}

export function fieldOfWeights({ typical, weightBy }: WeightOptions): string[] {
  const field = typeof typical === 'string' ? typical : weightBy;
  return field === undefined ? [] : [field];
}

/** Each dialog's value of a key of its `meta`. A key that no dialog has is likely misspelt. */
export function valuesOf({ meta }: Columns, field: string): readonly (string | null)[] {
  const values = meta.get(field);
  if (values?.some((value) => value !== null)) return values;
  throw new DialometerError('not-found', `No dialog has "${field}" in its meta`, {
    remedy:
      'This query lists the fields: select distinct jsonb_object_keys(meta) from reports.dialogs',
  });
}

/** Undefined where each dialog counts once. */
export function weightsOf(columns: Columns, options: WeightOptions): number[] | undefined {
  const { typical, weightBy, weights } = options;
  if (weightBy === undefined ? weights : typical) {
    throw invalid(
      'It is not clear how to weight',
      advice`Give ${option('typical')}, or ${option('weightBy')} with or without ${option('weights')}.`,
    );
  }
  if (weightBy !== undefined) return givenWeights(weightBy, valuesOf(columns, weightBy), weights);
  if (!typical) return undefined;
  // The bands of length are 1, 2 to 3, 4 to 7 turns and so on.
  const kinds = typical === true ? columns.turns.map(Math.clz32) : valuesOf(columns, typical);
  const counts = new Map(Array.from(new Set(columns.systems), (system) => [system, new Map()]));
  const countsAt = (index: number) =>
    counts.get(columns.systems[index] as string) as Map<unknown, number>;
  for (let index = 0; index < kinds.length; index++) increment(countsAt(index), kinds[index]);
  return kinds.map((kind, index) => countsAt(index).get(kind) as number);
}

function givenWeights(
  field: string,
  values: readonly (string | null)[],
  listed: WeightOptions['weights'],
): number[] {
  const known = new Set(values);
  const unknown = Object.keys(listed ?? {}).find((value) => !known.has(value));
  if (unknown !== undefined) {
    const remedy = advice`Correct it in ${option('weights')}.`;
    throw invalid(`No dialog has "${unknown}" as its "${field}"`, remedy);
  }
  const byValue = listed && new Map<string | null, number>(Object.entries(listed));
  const weights = values.map((value) => {
    if (!byValue && !value?.trim()) {
      throw invalid(`Some dialogs have no "${field}"`, 'Weight by a field that every dialog has.');
    }
    const weight = byValue ? (byValue.get(value) ?? 1) : Number(value);
    if (weight >= 0 && weight <= HEAVIEST) return weight;
    const remedy = advice`A weight is a number of 0 or more. Give each value one with ${option('weights')}.`;
    throw invalid(`The value "${value}" of "${field}" has no usable weight`, remedy);
  });
  if (weights.some((weight) => weight > 0)) return weights;
  throw invalid('Every dialog has a weight of 0', 'Give some of them a larger one.');
}
