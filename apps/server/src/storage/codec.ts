// Every payload is stored under a header: the version of its format, the codec, and the length and id of the
// encryption key. So compression and encryption need no change to the schema. SQL never looks inside a payload.

/** The newest version of each format. A change that older code would misread takes the next number. */
const FORMAT_VERSIONS = {
  state: 1,
  part: 1,
  history: 1,
  followUp: 1,
  receipt: 1,
  value: 1,
  resource: 1,
  file: 1,
} as const;
export type Format = keyof typeof FORMAT_VERSIONS;

const PLAIN = 0;
const HEADER_BYTES = 3;

function withHeader(format: Format, size: number): Buffer {
  const stored = Buffer.allocUnsafe(HEADER_BYTES + size);
  stored[0] = FORMAT_VERSIONS[format];
  stored[1] = PLAIN;
  stored[2] = 0;
  return stored;
}

export function encodeBytes(format: Format, bytes: Uint8Array): Buffer {
  const stored = withHeader(format, bytes.length);
  stored.set(bytes, HEADER_BYTES);
  return stored;
}

export function decodeBytes(format: Format, stored: Buffer): Buffer {
  const [version = 0, codec, keyLength] = stored;
  if (version < 1 || version > FORMAT_VERSIONS[format] || codec !== PLAIN || keyLength !== 0) {
    throw new Error(`A stored ${format} is damaged, or a newer Millrace wrote it (version ${version}, codec ${codec})`);
  }
  return stored.subarray(HEADER_BYTES);
}

export function encode(format: Format, value: unknown): Buffer {
  const text = JSON.stringify(value);
  const stored = withHeader(format, Buffer.byteLength(text));
  stored.write(text, HEADER_BYTES);
  return stored;
}

export const decode = <Value>(format: Format, stored: Buffer): Value =>
  JSON.parse(decodeBytes(format, stored).toString()) as Value;
