import { encode, HEADER_LENGTH, readString, Request, SYNC, typeOf } from './protocol.ts';

const STATEMENT = Buffer.from('S');

interface Prepared {
  sharedName: string;
  sql: string;
  /** The Parse message, under the shared name. */
  parse: Buffer;
}

/** One connection's prepared statements, under names that no other connection of the session has. */
export class Statements {
  private readonly prepared = new Map<string, Prepared>();
  private named = 0;
  private lost = false;

  constructor(private readonly connectionId: number) {}

  /** The message as the session must get it, and the SQL that it is about to run, if any. */
  translate(message: Buffer): { message: Buffer; sql?: string | undefined } {
    switch (typeOf(message)) {
      case Request.query:
        return { message, sql: readString(message).text };
      case Request.parse:
        return { message: this.parse(message) };
      case Request.bind: {
        const nameAt = readString(message).next;
        return { message: this.rename(message, nameAt), sql: this.prepared.get(readString(message, nameAt).text)?.sql };
      }
      case Request.describe:
      case Request.close:
        return { message: message[HEADER_LENGTH] === STATEMENT[0] ? this.rename(message, HEADER_LENGTH + 1) : message };
      default:
        return { message };
    }
  }

  /** Another connection ran DEALLOCATE ALL or DISCARD ALL, which took this one's statements too. */
  markLost(): void {
    this.lost = true;
  }

  forget(): void {
    this.prepared.clear();
  }

  /** Messages that prepare again what was lost; usually none. */
  restoreMessages(): Buffer[] {
    if (!this.lost) return [];
    this.lost = false;
    return [...this.prepared.values()].flatMap(({ parse }) => [parse, SYNC]);
  }

  closeMessages(): Buffer[] {
    return [...[...this.prepared.values()].map(({ sharedName }) => encode(Request.close, STATEMENT, sharedName)), SYNC];
  }

  private parse(message: Buffer): Buffer {
    const { text: name, next } = readString(message);
    // Numbered, not prefixed: PostgreSQL compares only the first 63 bytes of a name.
    const sharedName = name && (this.prepared.get(name)?.sharedName ?? `${this.connectionId}/${++this.named}`);
    const parse = name ? encode(Request.parse, sharedName, message.subarray(next)) : message;
    this.prepared.set(name, { sharedName, sql: readString(message, next).text, parse });
    return parse;
  }

  private rename(message: Buffer, nameAt: number): Buffer {
    const { text: name, next } = readString(message, nameAt);
    if (!name) return message;
    const sharedName = this.prepared.get(name)?.sharedName ?? `${this.connectionId}:${name}`;
    return encode(typeOf(message), message.subarray(HEADER_LENGTH, nameAt), sharedName, message.subarray(next));
  }
}
