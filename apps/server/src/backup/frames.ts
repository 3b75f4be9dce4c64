// An export is one line of text that names its format, and then frames:
//
//     count (4 bytes)  length (4)  check of these two (4)  deflated JSON (length)  checksum (32)
//
// Each checksum is the SHA-256 of the one before and of its own frame, so no frame can be changed, lost or moved unseen.
import { createHash } from 'node:crypto';
import { promisify } from 'node:util';
import { deflateRaw, inflateRaw } from 'node:zlib';
import { SetupError } from '../setup-error.ts';
import type { ByteSource } from './byte-source.ts';

/** A change that older code would misread takes the next number. Every earlier one must stay readable. */
const FORMAT = 1;
const FIRST_LINE = Buffer.from(`Millrace export ${FORMAT}\n`);
const LONGEST_FIRST_LINE = 32;
const NEWLINE = 10;

const HEAD_BYTES = 12;
const CHECKSUM_BYTES = 32;
/** About the longest string that Node can hold. A frame is far smaller, unless one row is not. */
const MAX_FRAME_BYTES = 500 * 1024 * 1024;
const CHUNK_BYTES = 256 * 1024;

const [deflate, inflate] = [promisify(deflateRaw), promisify(inflateRaw)];

const checksumOf = (...parts: Buffer[]): Buffer =>
  parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest();

function headOf(count: number, length: number): Buffer {
  const head = Buffer.alloc(HEAD_BYTES);
  head.writeUInt32BE(length, head.writeUInt32BE(count));
  checksumOf(head.subarray(0, 8)).copy(head, 8, 0, 4);
  return head;
}

export const damaged = (where: string): SetupError =>
  new SetupError(`The export is damaged ${where}. Copy it again, unchanged, or use another export.`);

const cutOff = ({ position }: ByteSource): SetupError =>
  new SetupError(`The export is incomplete: it ends after ${position} bytes. Copy it again, or use another export.`);

export class FrameWriter {
  readonly firstLine: Buffer = FIRST_LINE;
  private checksum = checksumOf(FIRST_LINE);

  /** One at a time. */
  async frame(count: number, content: unknown): Promise<Buffer> {
    const json = Buffer.from(JSON.stringify(content));
    if (json.length > MAX_FRAME_BYTES) throw new Error(`a row is larger than ${MAX_FRAME_BYTES} bytes`);
    const body = await deflate(json, { level: 1, chunkSize: CHUNK_BYTES });
    const head = headOf(count, body.length);
    this.checksum = checksumOf(this.checksum, head, body);
    return Buffer.concat([head, body, this.checksum]);
  }
}

export interface Frame {
  count: number;
  /** Where it is, for a message. */
  place: string;
  content(this: void): Promise<unknown>;
}

function refusalOf(line: string, source: ByteSource): SetupError {
  if (line === '') return new SetupError('The export is empty. Check that the command which made it succeeded.');
  if (FIRST_LINE.toString().startsWith(line)) return cutOff(source);
  const [, format, end] = /^Millrace export (\d+)(\r?\n)$/.exec(line) ?? [];
  if (Number(format) > FORMAT) {
    return new SetupError(`A newer version of Millrace made this export (format ${format}). Upgrade Millrace.`);
  }
  if (end === '\r\n' || /^.{1,3}Millrace export/s.test(line.replaceAll('\0', ''))) {
    return new SetupError('The export has been converted as text, which damages it. Copy it again as a binary file.');
  }
  return new SetupError(
    'This is not a Millrace export. Give a file as `millrace export` wrote it: unpack it first if it is in an archive.',
  );
}

export class FrameReader {
  private checksum = checksumOf(FIRST_LINE);

  private constructor(private readonly source: ByteSource) {}

  static async open(source: ByteSource): Promise<FrameReader> {
    let line = '';
    while (line.length < LONGEST_FIRST_LINE) {
      const [byte] = await source.take(1);
      if (byte !== undefined) line += String.fromCodePoint(byte);
      if (byte === undefined || byte === NEWLINE) break;
    }
    if (line !== FIRST_LINE.toString()) throw refusalOf(line, source);
    return new FrameReader(source);
  }

  async next(): Promise<Frame> {
    const place = `after byte ${this.source.position}`;
    const head = await this.exactly(HEAD_BYTES);
    const [count, length] = [head.readUInt32BE(0), head.readUInt32BE(4)];
    if (!head.equals(headOf(count, length)) || length > MAX_FRAME_BYTES) throw damaged(place);
    const body = await this.exactly(length);
    this.checksum = checksumOf(this.checksum, head, body);
    if (!this.checksum.equals(await this.exactly(CHECKSUM_BYTES))) throw damaged(place);
    const content = async (): Promise<unknown> => {
      try {
        return JSON.parse(String(await inflate(body, { maxOutputLength: MAX_FRAME_BYTES, chunkSize: CHUNK_BYTES })));
      } catch {
        throw damaged(place);
      }
    };
    return { count, place, content };
  }

  async expectEnd(): Promise<void> {
    const { position } = this.source;
    if ((await this.source.take(1)).length > 0) throw damaged(`after byte ${position}, where it should end`);
  }

  private async exactly(length: number): Promise<Buffer> {
    const bytes = await this.source.take(length);
    if (bytes.length < length) throw cutOff(this.source);
    return bytes;
  }
}
