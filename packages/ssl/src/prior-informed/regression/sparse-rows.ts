import { type Matrix, zeroMatrix } from '../../numerics/linear-algebra.ts';

/** Compressed rows: those of row i are the entries from `starts[i]` up to `starts[i + 1]`. */
export interface SparseRows {
  readonly width: number;
  readonly starts: Int32Array;
  readonly columns: Int32Array;
  readonly values: Float64Array;
}

/** Growing a plain array entry by entry would take a fifth of a fit's time. */
const FIRST_CAPACITY = 4096;

type AddEntry = (column: number, value: number) => void;

export function sparseRows<Item>(
  items: readonly Item[],
  width: number,
  describe: (item: Item, add: AddEntry, row: number) => void,
): SparseRows {
  const starts = new Int32Array(items.length + 1);
  let columns = new Int32Array(FIRST_CAPACITY);
  let values = new Float64Array(FIRST_CAPACITY);
  let count = 0;
  const add: AddEntry = (column, value) => {
    if (value === 0) return;
    if (count === values.length) {
      columns = copiedTo(new Int32Array(2 * count), columns);
      values = copiedTo(new Float64Array(2 * count), values);
    }
    columns[count] = column;
    values[count++] = value;
  };
  for (const [row, item] of items.entries()) {
    describe(item, add, row);
    starts[row + 1] = count;
  }
  return { width, starts, columns: columns.subarray(0, count), values: values.subarray(0, count) };
}

function copiedTo<Numbers extends Int32Array | Float64Array>(larger: Numbers, numbers: Numbers) {
  larger.set(numbers);
  return larger;
}

/** Takes the first `width` values that `valuesOf` gives for each item. */
export function denseRows<Item>(
  items: readonly Item[],
  width: number,
  valuesOf: (item: Item) => ArrayLike<number>,
): SparseRows {
  return sparseRows(items, width, (item, add) => {
    const values = valuesOf(item);
    for (let column = 0; column < width; column++) add(column, values[column] ?? 0);
  });
}

export function rowTimes(
  { starts, columns, values }: SparseRows,
  row: number,
  vector: Float64Array,
) {
  const end = starts[row + 1]!;
  let at = starts[row]!;
  let sum = 0;
  // In fours, so that fewer additions wait for the one before.
  for (; at + 3 < end; at += 4) {
    sum +=
      values[at]! * vector[columns[at]!]! +
      values[at + 1]! * vector[columns[at + 1]!]! +
      values[at + 2]! * vector[columns[at + 2]!]! +
      values[at + 3]! * vector[columns[at + 3]!]!;
  }
  for (; at < end; at++) sum += values[at]! * vector[columns[at]!]!;
  return sum;
}

function addRow(
  { starts, columns, values }: SparseRows,
  row: number,
  factor: number,
  sum: Float64Array,
) {
  for (let at = starts[row]!, end = starts[row + 1]!; at < end; at++) {
    sum[columns[at]!]! += factor * values[at]!;
  }
}

/** `scale` Xᵀ v. */
export function combineRows(rows: SparseRows, factors: Float64Array, scale: number): Float64Array {
  const sum = new Float64Array(rows.width);
  for (let row = 0; row < factors.length; row++) addRow(rows, row, scale * factors[row]!, sum);
  return sum;
}

/** The lower triangle of X Xᵀ, for the first `size` rows. */
export function kernelOf(rows: SparseRows, size: number): Matrix {
  const kernel = zeroMatrix(size, size);
  const dense = new Float64Array(rows.width);
  for (let i = 0; i < size; i++) {
    if (rows.starts[i] === rows.starts[i + 1]) continue;
    addRow(rows, i, 1, dense);
    for (let j = 0; j <= i; j++) kernel.data[i * size + j] = rowTimes(rows, j, dense);
    addRow(rows, i, -1, dense);
  }
  return kernel;
}

/** A column for each different key, with a 1 in the rows that have it. */
export function indicators<Key>(keysOfRows: readonly Iterable<Key>[]) {
  const columns = new Map<Key, number>();
  const rows = sparseRows(keysOfRows, 0, (keys, add) => {
    for (const key of keys) {
      if (!columns.has(key)) columns.set(key, columns.size);
      add(columns.get(key)!, 1);
    }
  });
  return { rows: { ...rows, width: columns.size }, columns };
}
