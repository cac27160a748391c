import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

interface Shelf {
  /** Where its earlier items are in the file. */
  readonly extents: { position: number; length: number }[];
  lines: string[];
}

/** Keeps items on numbered shelves: in memory while they are few, and then in a temporary file. */
export class Spool<Item> {
  readonly #shelves: Shelf[] = [];
  readonly #memoryLimit: number;
  #inMemory = 0;
  #descriptor: number | undefined;
  #fileSize = 0;

  constructor(memoryLimit = 8_000_000) {
    this.#memoryLimit = memoryLimit;
  }

  get shelves(): number {
    return this.#shelves.length;
  }

  add(item: Item, shelf = 0): void {
    const line = JSON.stringify(item);
    this.#shelves[shelf] ??= { extents: [], lines: [] };
    this.#shelves[shelf].lines.push(line);
    this.#inMemory += line.length;
    if (this.#inMemory > this.#memoryLimit) this.#spill();
  }

  /** In the order of adding. */
  *items(shelf = 0): Generator<Item> {
    const { extents = [], lines = [] } = this.#shelves[shelf] ?? {};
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
    for (const shelf of this.#shelves.filter(({ lines }) => lines.length > 0)) {
      const bytes = Buffer.from(shelf.lines.join('\n'));
      writeFileSync(this.#descriptor, bytes);
      shelf.extents.push({ position: this.#fileSize, length: bytes.length });
      shelf.lines = [];
      this.#fileSize += bytes.length;
    }
    this.#inMemory = 0;
  }
}

/** Without a name, the file goes with the process however that ends. */
function openNamelessFile(): number {
  const path = join(tmpdir(), `dialometer-${randomUUID()}`);
  const descriptor = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return descriptor;
}
