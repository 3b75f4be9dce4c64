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
  /** At least the bytes that it takes. */
  room(this: void, value: Value): number;
  /** Gives the place after it. */
  write(this: void, into: Buffer, at: number, value: Value): number;
}

const POSTGRES_EPOCH = Date.UTC(2000, 0, 1);
const HEADER_BYTES = 20;
const JSONB_VERSION = 1;
/** Up to this length, a loop here is quicker than a call into Node. */
const SHORT_TEXT = 40;

/** A BigInt is slow to make, and few values need one. */
function writeInt64(into: Buffer, at: number, value: string | number, factor = 1): number {
  const number = Number(value) * factor;
  if (!Number.isSafeInteger(number) || !Number.isInteger(number / factor))
    return into.writeBigInt64BE(BigInt(value) * BigInt(factor), at);
  const high = Math.floor(number / 2 ** 32);
  return into.writeUInt32BE(number - high * 2 ** 32, into.writeInt32BE(high, at));
}

function writeText(into: Buffer, at: number, text: string): number {
  if (text.length > SHORT_TEXT) return at + into.write(text, at);
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code > 127) return at + into.write(text, at);
    into[at + index] = code;
  }
  return at + text.length;
}

const ENCODERS: { [Type in ColumnType]: Encoder<ColumnValues[Type]> } = {
  boolean: { oid: 16, room: () => 1, write: (into, at, value) => into.writeUInt8(Number(value), at) },
  integer: { oid: 23, room: () => 4, write: (into, at, value) => into.writeInt32BE(value, at) },
  bigint: { oid: 20, room: () => 8, write: writeInt64 },
  float8: { oid: 701, room: () => 8, write: (into, at, value) => into.writeDoubleBE(value, at) },
  timestamptz: {
    oid: 1184,
    room: () => 8,
    write: (into, at, value) => writeInt64(into, at, value - POSTGRES_EPOCH, 1000),
  },
  text: {
    oid: 25,
    room: (value) => (value.length > SHORT_TEXT ? Buffer.byteLength(value) : value.length * 3),
    write: writeText,
  },
  bytea: { oid: 17, room: (value) => value.length, write: (into, at, value) => at + value.copy(into, at) },
  jsonb: {
    oid: 3802,
    room: (value) => 1 + Buffer.byteLength(JSON.stringify(value)),
    write: (into, at, value) => writeText(into, into.writeUInt8(JSONB_VERSION, at), JSON.stringify(value)),
  },
};

export function binaryArray<Type extends ColumnType>(type: Type, values: (ColumnValues[Type] | null)[]): Buffer {
  const { oid, room, write }: Encoder<ColumnValues[Type]> = ENCODERS[type];
  let size = HEADER_BYTES;
  for (const value of values) size += value === null ? 4 : 4 + room(value);
  const buffer = Buffer.allocUnsafe(size);
  let at = 0;
  for (const word of [1, Number(values.includes(null)), oid, values.length, 1]) at = buffer.writeInt32BE(word, at);
  for (const value of values) {
    const end = value === null ? at + 4 : write(buffer, at + 4, value);
    buffer.writeInt32BE(value === null ? -1 : end - at - 4, at);
    at = end;
  }
  return at === size ? buffer : buffer.subarray(0, at);
}
