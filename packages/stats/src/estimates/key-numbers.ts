/**
 * Numbers whole-number keys from 0 up, in the order in which they come. With a key for each dialog,
 * a `Map` takes several times as long, and as much memory.
 */
export class KeyNumbers {
  #size = 0;
  readonly #keys: Float64Array;
  /** Open addressing, at most half full. A slot holds a key's number plus 1, or 0. */
  readonly #slots: Int32Array;
  readonly #shift: number;

  constructor(mostKeys: number) {
    this.#keys = new Float64Array(mostKeys);
    this.#shift = Math.clz32(mostKeys) - 1;
    this.#slots = new Int32Array(2 ** (32 - this.#shift));
  }

  /** In the order of their numbers. */
  get keys(): Float64Array {
    return this.#keys.subarray(0, this.#size);
  }

  /** -1 for a key that was never added. */
  numberOf(key: number): number {
    return this.#slots[this.#slotOf(key)]! - 1;
  }

  /** Returns the key's number. */
  add(key: number): number {
    const slot = this.#slotOf(key);
    if (this.#slots[slot] === 0) {
      this.#keys[this.#size] = key;
      this.#slots[slot] = ++this.#size;
    }
    return this.#slots[slot]! - 1;
  }

  #slotOf(key: number): number {
    const slots = this.#slots;
    let slot = Math.imul(key ^ Math.imul(key / 2 ** 32, GOLDEN), GOLDEN) >>> this.#shift;
    while (slots[slot] !== 0 && this.#keys[slots[slot]! - 1] !== key)
      slot = (slot + 1) & (slots.length - 1);
    return slot;
  }
}

/** Knuth's multiplier, 2^32 over the golden ratio. */
const GOLDEN = 0x9e3779b1;
