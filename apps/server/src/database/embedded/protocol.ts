// The part of PostgreSQL's wire protocol that the bridge reads and writes. A message is a type byte, a 32-bit length
// that counts itself, and a body.

export const HEADER_LENGTH = 5;

/** What a client sends. */
export const Request = {
  bind: 'B',
  close: 'C',
  copyFail: 'f',
  describe: 'D',
  flush: 'H',
  parse: 'P',
  query: 'Q',
  sync: 'S',
  terminate: 'X',
} as const;

/** What the server sends. */
export const Answer = {
  authentication: 'R',
  commandComplete: 'C',
  dataRow: 'D',
  error: 'E',
  notification: 'A',
  ready: 'Z',
} as const;

export const IDLE = 'I';

export function typeOf(message: Buffer): string {
  return String.fromCharCode(message.readUInt8(0));
}

/** Strings are written with the NUL that ends them. */
export function encode(type: string, ...fields: (string | Buffer)[]): Buffer {
  const parts = fields.map((field) => (typeof field === 'string' ? Buffer.from(`${field}\0`) : field));
  const message = Buffer.concat([Buffer.alloc(HEADER_LENGTH, type), ...parts]);
  message.writeInt32BE(message.length - 1, 1);
  return message;
}

/** Returns the whole messages at the start of `bytes`, and the bytes after them. */
export function splitMessages(bytes: Buffer): { messages: Buffer[]; rest: Buffer } {
  const messages: Buffer[] = [];
  let start = 0;
  while (start + HEADER_LENGTH <= bytes.length) {
    const end = start + 1 + bytes.readUInt32BE(start + 1);
    if (end > bytes.length) break;
    messages.push(bytes.subarray(start, end));
    start = end;
  }
  return { messages, rest: bytes.subarray(start) };
}

export function readString(message: Buffer, start: number = HEADER_LENGTH): { text: string; next: number } {
  const end = message.indexOf(0, start);
  return { text: message.toString('utf8', start, end), next: end + 1 };
}

/** The first column of a data row, as text. */
export function readFirstColumn(row: Buffer): string {
  const start = HEADER_LENGTH + 6;
  return row.toString('utf8', start, start + row.readInt32BE(HEADER_LENGTH + 2));
}

/** The names and values in the untyped message that opens a connection, which follow its length and version. */
export function readStartupParameters(message: Buffer): Map<string, string> {
  const fields = message.toString('utf8', 8).split('\0');
  const parameters = new Map<string, string>();
  for (let index = 0; fields[index]; index += 2) parameters.set(fields[index] ?? '', fields[index + 1] ?? '');
  return parameters;
}

export const SYNC: Buffer = encode(Request.sync);

export const WELCOME: Buffer = Buffer.concat([
  encode(Answer.authentication, Buffer.alloc(4)),
  encode(Answer.ready, Buffer.from(IDLE)),
]);

export function query(sql: string): Buffer {
  return encode(Request.query, sql);
}

export function fatalError(sqlState: string, text: string): Buffer {
  return encode(Answer.error, 'SFATAL', 'VFATAL', `C${sqlState}`, `M${text}`, '');
}
