import { type Matrix, selectRows } from '../numerics/linear-algebra.ts';

/** A node of a k-d tree over the points from `start` up to `end`, in the tree's own order. */
interface Node {
  readonly start: number;
  readonly end: number;
  readonly split:
    | { readonly column: number; readonly at: number; readonly low: Node; readonly high: Node }
    | undefined;
}

const LEAF_SIZE = 16;

/**
 * For each query, the rows of its `k` nearest points by Euclidean distance, nearest first: those of
 * query i start at `i * k`. There must be at least `k` points.
 */
export function nearestNeighbours(points: Matrix, queries: Matrix, k: number): Uint32Array {
  const order = Uint32Array.from({ length: points.rows }, (_, row) => row);
  const root = buildTree(points, order, 0, points.rows);
  const { columns, data } = selectRows(points, order);
  const found = new Uint32Array(queries.rows * k);
  const distances = new Float64Array(k);
  const query = new Float64Array(columns);
  /** How far the query lies outside the current node's box, along each column. */
  const gaps = new Float64Array(columns);

  function scan({ start, end }: Node, first: number) {
    for (let point = start; point < end; point++) {
      let distance = 0;
      for (let j = 0, at = point * columns; j < columns; j++, at++) {
        const gap = data[at]! - query[j]!;
        distance += gap * gap;
      }
      if (distance >= distances[k - 1]!) continue;
      let rank = k - 1;
      for (; rank > 0 && distances[rank - 1]! > distance; rank--) {
        distances[rank] = distances[rank - 1]!;
        found[first + rank] = found[first + rank - 1]!;
      }
      distances[rank] = distance;
      found[first + rank] = order[point]!;
    }
  }

  function search(node: Node, boxDistance: number, first: number): void {
    if (!node.split) {
      scan(node, first);
      return;
    }
    const { column, at, low, high } = node.split;
    const gap = query[column]! - at;
    const before = gaps[column]!;
    search(gap < 0 ? low : high, boxDistance, first);
    const farDistance = boxDistance - before * before + gap * gap;
    if (farDistance >= distances[k - 1]!) return;
    gaps[column] = gap;
    search(gap < 0 ? high : low, farDistance, first);
    gaps[column] = before;
  }

  for (let row = 0; row < queries.rows; row++) {
    for (let j = 0; j < columns; j++) query[j] = queries.data[row * columns + j]!;
    distances.fill(Infinity);
    search(root, 0, row * k);
  }
  return found;
}

/** Like `nearestNeighbours` of the points among themselves, without each point itself. */
export function nearestOthers(points: Matrix, k: number): Uint32Array {
  const withSelf = nearestNeighbours(points, points, k + 1);
  const found = new Uint32Array(points.rows * k);
  for (let row = 0; row < points.rows; row++) {
    // Among identical points, a point need not come first in its own list, or be in it at all.
    for (let from = row * (k + 1), rank = 0; rank < k; from++) {
      if (withSelf[from] !== row) found[row * k + rank++] = withSelf[from]!;
    }
  }
  return found;
}

/** Splits the widest column in the middle, and rearranges `order` to match. */
function buildTree(points: Matrix, order: Uint32Array, start: number, end: number): Node {
  const leaf = { start, end, split: undefined };
  if (end - start <= LEAF_SIZE) return leaf;
  const { column, at } = widestColumn(points, order.subarray(start, end));
  let middle = start;
  for (let i = start; i < end; i++) {
    const row = order[i]!;
    if (!(points.data[row * points.columns + column]! < at)) continue;
    order[i] = order[middle]!;
    order[middle++] = row;
  }
  if (middle === start) return leaf;
  const low = buildTree(points, order, start, middle);
  return { start, end, split: { column, at, low, high: buildTree(points, order, middle, end) } };
}

function widestColumn({ columns, data }: Matrix, rows: Uint32Array) {
  let widest = { column: 0, at: -Infinity, width: 0 };
  for (let column = 0; column < columns; column++) {
    let [min, max] = [Infinity, -Infinity];
    for (let i = 0; i < rows.length; i++) {
      const value = data[rows[i]! * columns + column]!;
      if (value < min) min = value;
      if (value > max) max = value;
    }
    if (max - min > widest.width) widest = { column, at: (min + max) / 2, width: max - min };
  }
  return widest;
}
