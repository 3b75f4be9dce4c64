// Every payload is stored under a header: the version of its format, the codec, and the length and id of the
// encryption key. So compression and encryption need no change to the schema. SQL never looks inside a payload.
import { shorten, spellOut } from './phrasebook.ts';

/**
 * The newest version of each format. A change that older code would misread takes the next number, and a migration, so
 * that older nodes stop: they would take what is newer for damage, and set its instances aside.
 */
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
const PHRASEBOOK = 1;
const HEADER_BYTES = 3;

/** These are mostly the engine's own words. The others are users' data. */
const IS_SHORTENED: Partial<Record<Format, true>> = { state: true, history: true, receipt: true };

const SCRATCH = Buffer.allocUnsafeSlow(64 * 1024);

function withHeader(stored: Buffer, format: Format, codec: number): Buffer {
  stored[0] = FORMAT_VERSIONS[format];
  stored[1] = codec;
  stored[2] = 0;
  return stored;
}

function checkHeader(format: Format, stored: Buffer, highestCodec: number): void {
  const [version, codec, keyLength] = [stored[0] ?? 0, stored[1] ?? Infinity, stored[2]];
  if (version >= 1 && version <= FORMAT_VERSIONS[format] && codec <= highestCodec && keyLength === 0) return;
  throw new Error(`A stored ${format} is damaged, or a newer Millrace wrote it (version ${version}, codec ${codec})`);
}

export function encodeBytes(format: Format, bytes: Uint8Array): Buffer {
  const stored = withHeader(Buffer.allocUnsafe(HEADER_BYTES + bytes.length), format, PLAIN);
  stored.set(bytes, HEADER_BYTES);
  return stored;
}

export function decodeBytes(format: Format, stored: Buffer): Buffer {
  checkHeader(format, stored, PLAIN);
  return stored.subarray(HEADER_BYTES);
}

export function encode(format: Format, value: unknown): Buffer {
  const text = JSON.stringify(value);
  const fits = HEADER_BYTES + text.length * 3 <= SCRATCH.length;
  const bytes = fits ? SCRATCH : Buffer.allocUnsafe(HEADER_BYTES + Buffer.byteLength(text));
  const end = HEADER_BYTES + bytes.write(text, HEADER_BYTES);
  const stored = Buffer.allocUnsafe(IS_SHORTENED[format] ? shorten(bytes, HEADER_BYTES, end) : end);
  bytes.copy(stored, 0, 0, stored.length);
  return withHeader(stored, format, IS_SHORTENED[format] ? PHRASEBOOK : PLAIN);
}

export function decode<Value>(format: Format, stored: Buffer): Value {
  checkHeader(format, stored, PHRASEBOOK);
  const text = stored[1] === PLAIN ? stored.toString('utf8', HEADER_BYTES) : spellOut(stored, HEADER_BYTES);
  return JSON.parse(text) as Value;
}
