import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Group, groupBy } from '@dialometer/core/collections';
import { invalid } from '@dialometer/core/error';
import { counted } from '@dialometer/core/phrases';
import { LIMITS } from '../input/limits.ts';
import type { Found } from '../input/read-files.ts';
import { refuseManyTurns } from './canonical.ts';

const DEFAULT_MEMORY_CHARACTERS = 8_000_000;

interface Partition {
  /** Where its earlier items are in the file. */
  readonly extents: { position: number; length: number }[];
  lines: string[];
}

/** Keeps items in numbered partitions: in memory while they are few, then in a temporary file. */
export class Spool<Item> {
  readonly #partitions: Partition[] = [];
  readonly #memoryLimit: number;
  #inMemory = 0;
  #descriptor: number | undefined;
  #fileSize = 0;

  constructor(memoryLimit = DEFAULT_MEMORY_CHARACTERS) {
    this.#memoryLimit = memoryLimit;
  }

  get partitions(): number {
    return this.#partitions.length;
  }

  add(item: Item, partition = 0): void {
    const line = JSON.stringify(item);
    this.#partitions[partition] ??= { extents: [], lines: [] };
    this.#partitions[partition].lines.push(line);
    this.#inMemory += line.length;
    if (this.#inMemory > this.#memoryLimit) this.#spill();
  }

  /** In the order of adding. */
  *items(partition = 0): Generator<Item> {
    const { extents = [], lines = [] } = this.#partitions[partition] ?? {};
    for (const { position, length } of extents) {
      const bytes = Buffer.allocUnsafe(length);
      readSync(this.#descriptor as number, bytes, 0, length, position);
      for (const line of bytes.toString().split('\n')) yield JSON.parse(line);
    }
    for (const line of lines) yield JSON.parse(line);
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
  }

  #spill(): void {
    this.#descriptor ??= openNamelessFile();
    for (const partition of this.#partitions.filter(({ lines }) => lines.length > 0)) {
      const bytes = Buffer.from(partition.lines.join('\n'));
      writeFileSync(this.#descriptor, bytes);
      partition.extents.push({ position: this.#fileSize, length: bytes.length });
      partition.lines = [];
      this.#fileSize += bytes.length;
    }
    this.#inMemory = 0;
  }
}

/** One partition at a time is in memory. */
const GROUPS_PER_PARTITION = 200;

/** Items by key, in the order of each key's first. Only the keys stay in memory. */
export class Groups<Item> {
  readonly #spool = new Spool<Found<Item> & { group: number }>();
  readonly #groups = new Map<string, number>();
  readonly #sizes: number[] = [];
  readonly #noun: string;

  constructor(noun: string) {
    this.#noun = noun;
  }

  get size(): number {
    return this.#groups.size;
  }

  /** Returns the size of the item's group. */
  add(key: string, found: Found<Item>): number {
    const group = this.#groups.get(key) ?? this.#groups.size;
    if (group === LIMITS.groupedDialogs) {
      const cause = `one import puts together at most ${counted(group, this.#noun)} from rows`;
      throw invalid(cause, 'Split the input between dialogs, and import each part.', found.place);
    }
    this.#groups.set(key, group);
    const size = (this.#sizes[group] ?? 0) + 1;
    this.#sizes[group] = size;
    refuseManyTurns(size, found.place);
    this.#spool.add(
      { item: found.item, place: found.place, group },
      Math.floor(group / GROUPS_PER_PARTITION),
    );
    return size;
  }

  *[Symbol.iterator](): Generator<Group<Found<Item>>> {
    for (let partition = 0; partition < this.#spool.partitions; partition++)
      yield* groupBy(this.#spool.items(partition), ({ group }) => group).values();
  }

  close(): void {
    this.#spool.close();
  }
}

/** Without a name, the file goes with the process however that ends. */
function openNamelessFile(): number {
  const path = join(tmpdir(), `dialometer-${randomUUID()}`);
  const descriptor = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return descriptor;
}
