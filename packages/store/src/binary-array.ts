// `pg` sends a Buffer parameter in binary form. For bulk data that spares both sides the quoting
// and parsing of an array literal. The layout is that of PostgreSQL's array_recv.

interface ElementType<Value> {
  readonly oid: number;
  size(value: Value): number;
  write(buffer: Buffer, value: Value, offset: number): void;
}

const text = (oid: number): ElementType<string> => ({
  oid,
  size: (value) => Buffer.byteLength(value),
  write: (buffer, value, offset) => buffer.write(value, offset),
});

const JSONB_VERSION = '\x01';

const elementTypes = {
  boolean: {
    oid: 16,
    size: () => 1,
    write: (buffer, value, offset) => buffer.writeUInt8(value ? 1 : 0, offset),
  } satisfies ElementType<boolean>,
  bytea: {
    oid: 17,
    size: (value) => value.length,
    write: (buffer, value, offset) => buffer.set(value, offset),
  } satisfies ElementType<Uint8Array>,
  integer: {
    oid: 23,
    size: () => 4,
    write: (buffer, value, offset) => buffer.writeInt32BE(value, offset),
  } satisfies ElementType<number>,
  float8: {
    oid: 701,
    size: () => 8,
    write: (buffer, value, offset) => buffer.writeDoubleBE(value, offset),
  } satisfies ElementType<number>,
  text: text(25),
  json: text(114),
  jsonb: {
    oid: 3802,
    size: (value) => JSONB_VERSION.length + Buffer.byteLength(value),
    write: (buffer, value, offset) => buffer.write(JSONB_VERSION + value, offset),
  } satisfies ElementType<string>,
};

export type ArrayType = keyof typeof elementTypes;

const NULL_SIZE = -1;

/** `null` and `undefined` both become NULL. */
export function binaryArray(type: ArrayType, values: readonly unknown[]): Buffer {
  const { oid, size, write } = elementTypes[type] as ElementType<unknown>;
  const sizes = values.map((value) => (value == null ? NULL_SIZE : size(value)));
  // Dimensions, whether any value is null, element type, length, lower bound.
  const header = [1, Number(sizes.includes(NULL_SIZE)), oid, values.length, 1];
  const buffer = Buffer.allocUnsafe(
    sizes.reduce((total, bytes) => total + 4 + Math.max(bytes, 0), 4 * header.length),
  );
  let offset = 0;
  for (const field of header) offset = buffer.writeInt32BE(field, offset);
  sizes.forEach((bytes, index) => {
    offset = buffer.writeInt32BE(bytes, offset);
    if (bytes === NULL_SIZE) return;
    write(buffer, values[index], offset);
    offset += bytes;
  });
  return buffer;
}
