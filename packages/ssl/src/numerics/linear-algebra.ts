/** Dense and row-major: entry (i, j) is `data[i * columns + j]`. */
export interface Matrix {
  readonly rows: number;
  readonly columns: number;
  readonly data: Float64Array;
}

export function zeroMatrix(rows: number, columns: number): Matrix {
  return { rows, columns, data: new Float64Array(rows * columns) };
}

/** A view on one row, not a copy. */
export function rowOf({ columns, data }: Matrix, row: number): Float64Array {
  return data.subarray(row * columns, (row + 1) * columns);
}

/** A view on up to `count` rows, not a copy. */
export function firstRows({ rows, columns, data }: Matrix, count: number): Matrix {
  return { rows: Math.min(rows, count), columns, data: data.subarray(0, count * columns) };
}

export function selectRows(matrix: Matrix, rows: ArrayLike<number>): Matrix {
  const { columns, data } = matrix;
  const selected = zeroMatrix(rows.length, columns);
  for (let i = 0; i < rows.length; i++) {
    const start = rows[i]! * columns;
    for (let j = 0; j < columns; j++) selected.data[i * columns + j] = data[start + j]!;
  }
  return selected;
}

export function selectColumns({ rows, columns, data }: Matrix, kept: readonly number[]): Matrix {
  const selected = zeroMatrix(rows, kept.length);
  for (let i = 0, next = 0; i < rows; i++) {
    for (const column of kept) selected.data[next++] = data[i * columns + column]!;
  }
  return selected;
}

export function stackRows(top: Matrix, bottom: Matrix): Matrix {
  const stacked = zeroMatrix(top.rows + bottom.rows, top.columns);
  stacked.data.set(top.data);
  stacked.data.set(bottom.data, top.data.length);
  return stacked;
}

/** `target += factor * addend`, in place. */
export function addScaled(
  target: Float64Array | number[],
  factor: number,
  addend: ArrayLike<number>,
): void {
  for (let i = 0; i < target.length; i++) target[i]! += factor * addend[i]!;
}

/** X v. */
export function multiply({ rows, columns, data }: Matrix, vector: ArrayLike<number>): Float64Array {
  const product = new Float64Array(rows);
  for (let i = 0; i < rows; i++) {
    let sum = 0;
    for (let j = 0; j < columns; j++) sum += data[i * columns + j]! * vector[j]!;
    product[i] = sum;
  }
  return product;
}

/** Xᵀ v. */
export function multiplyTransposed(
  { rows, columns, data }: Matrix,
  vector: ArrayLike<number>,
): Float64Array {
  const product = new Float64Array(columns);
  for (let i = 0; i < rows; i++) {
    const factor = vector[i]!;
    for (let j = 0; j < columns; j++) product[j]! += factor * data[i * columns + j]!;
  }
  return product;
}

/** Xᵀ W X, where W holds one weight for each row (1 by default). */
export function gram({ rows, columns, data }: Matrix, weights?: ArrayLike<number>): Matrix {
  const product = new Float64Array(columns * columns);
  for (let i = 0; i < rows; i++) {
    const weight = weights ? weights[i]! : 1;
    const start = i * columns;
    for (let j = 0; j < columns; j++) {
      const factor = weight * data[start + j]!;
      if (factor === 0) continue;
      for (let k = 0; k <= j; k++) product[j * columns + k]! += factor * data[start + k]!;
    }
  }
  for (let j = 0; j < columns; j++) {
    for (let k = 0; k < j; k++) product[k * columns + j] = product[j * columns + k]!;
  }
  return { rows: columns, columns, data: product };
}

/** Of two stretches of numbers. Four sums, since a single one makes each addition wait for the last. */
export function dotAt(a: Float64Array, inA: number, b: Float64Array, inB: number, length: number) {
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  let k = 0;
  for (; k + 3 < length; k += 4) {
    first += a[inA + k]! * b[inB + k]!;
    second += a[inA + k + 1]! * b[inB + k + 1]!;
    third += a[inA + k + 2]! * b[inB + k + 2]!;
    fourth += a[inA + k + 3]! * b[inB + k + 3]!;
  }
  for (; k < length; k++) first += a[inA + k]! * b[inB + k]!;
  return first + second + third + fourth;
}

/**
 * The lower triangular L with L Lᵀ = A. Reads only the lower triangle of A, which must be positive
 * definite: add a ridge to make sure of that.
 */
export function cholesky({ rows: size, data }: Matrix): Matrix {
  const lower = new Float64Array(size * size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      const rest = data[i * size + j]! - dotAt(lower, i * size, lower, j * size, j);
      if (i === j && !(rest > 0)) throw new RangeError('The matrix is not positive definite');
      lower[i * size + j] = i === j ? Math.sqrt(rest) : rest / lower[j * size + j]!;
    }
  }
  return { rows: size, columns: size, data: lower };
}

/** Solves L x = b. The squared length of x is bᵀ A⁻¹ b. */
export function solveLower({ rows: size, data }: Matrix, b: ArrayLike<number>): Float64Array {
  const x = Float64Array.from(b);
  for (let i = 0; i < size; i++) {
    x[i] = (x[i]! - dotAt(data, i * size, x, 0, i)) / data[i * size + i]!;
  }
  return x;
}

/** Solves A x = b, given the Cholesky factor of A. */
export function solveCholesky(factor: Matrix, b: ArrayLike<number>): Float64Array {
  const { rows: size, data } = factor;
  const x = solveLower(factor, b);
  for (let i = size - 1; i >= 0; i--) {
    x[i]! /= data[i * size + i]!;
    for (let k = 0; k < i; k++) x[k]! -= data[i * size + k]! * x[i]!;
  }
  return x;
}
