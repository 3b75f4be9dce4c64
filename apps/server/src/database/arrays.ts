// PostgreSQL's binary array format. `pg` sends a Buffer as it is, so nothing is quoted, escaped or turned into hex.

export interface ColumnValues {
  boolean: boolean;
  integer: number;
  bigint: string | number;
  float8: number;
  /** Milliseconds since 1970. */
  timestamptz: number;
  text: string;
  bytea: Buffer;
  /** `unnest` would flatten an array of arrays, so a list of names travels as JSON. */
  jsonb: string[];
}

export type ColumnType = keyof ColumnValues;

interface Encoder<Value> {
  oid: number;
  size(value: Value): number;
  write(into: Buffer, at: number, value: Value): void;
}

const POSTGRES_EPOCH = Date.UTC(2000, 0, 1);

const JSONB_VERSION = 1;

const ENCODERS: { [Type in ColumnType]: Encoder<ColumnValues[Type]> } = {
  boolean: { oid: 16, size: () => 1, write: (into, at, value) => into.writeUInt8(Number(value), at) },
  integer: { oid: 23, size: () => 4, write: (into, at, value) => into.writeInt32BE(value, at) },
  bigint: { oid: 20, size: () => 8, write: (into, at, value) => into.writeBigInt64BE(BigInt(value), at) },
  float8: { oid: 701, size: () => 8, write: (into, at, value) => into.writeDoubleBE(value, at) },
  timestamptz: {
    oid: 1184,
    size: () => 8,
    write: (into, at, value) => into.writeBigInt64BE(BigInt(value - POSTGRES_EPOCH) * 1000n, at),
  },
  text: { oid: 25, size: (value) => Buffer.byteLength(value), write: (into, at, value) => into.write(value, at) },
  bytea: { oid: 17, size: (value) => value.length, write: (into, at, value) => value.copy(into, at) },
  jsonb: {
    oid: 3802,
    size: (value) => 1 + Buffer.byteLength(JSON.stringify(value)),
    write: (into, at, value) => into.write(JSON.stringify(value), into.writeUInt8(JSONB_VERSION, at)),
  },
};

export function binaryArray<Type extends ColumnType>(type: Type, values: (ColumnValues[Type] | null)[]): Buffer {
  const encoder: Encoder<ColumnValues[Type]> = ENCODERS[type];
  const sizes = values.map((value) => (value === null ? -1 : encoder.size(value)));
  const header = [1, Number(sizes.includes(-1)), encoder.oid, values.length, 1];
  const buffer = Buffer.allocUnsafe(sizes.reduce((total, size) => total + 4 + Math.max(0, size), header.length * 4));
  let at = 0;
  for (const word of header) at = buffer.writeInt32BE(word, at);
  for (const [index, value] of values.entries()) {
    const size = sizes[index] ?? -1;
    at = buffer.writeInt32BE(size, at);
    if (value === null) continue;
    encoder.write(buffer, at, value);
    at += size;
  }
  return buffer;
}
