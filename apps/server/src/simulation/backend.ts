import type { Duplex } from 'node:stream';
import pg from 'pg';
import { Answer, HEADER_LENGTH, splitMessages, typeOf } from '../database/embedded/protocol.ts';

export interface Said {
  messages: Buffer[];
  /** `I` outside a transaction, `T` inside one, and `E` inside one that has failed. Absent if the session has ended. */
  status?: string;
}

/** A real session of PostgreSQL, spoken to in the wire protocol, one request at a time. */
export class Backend {
  /** The answer to the latest request, once all of it has come. */
  said: Said | undefined;
  /** They come whenever PostgreSQL likes, so they are kept apart until the simulation asks. */
  readonly notifications: Buffer[] = [];
  private messages: Buffer[] = [];
  private unread: Buffer = Buffer.alloc(0);
  private wake: ((said: Said) => void) | undefined;

  private constructor(
    readonly pid: number,
    private readonly socket: Duplex,
  ) {
    socket.on('data', (bytes: Buffer) => this.receive(bytes)).on('close', () => this.finish());
  }

  /** `pg` signs in, and then gives its socket up. */
  static async open(url: string): Promise<Backend> {
    const client = new pg.Client(url).on('error', () => undefined);
    await client.connect();
    return new Backend(Reflect.get(client, 'processID') as number, client.connection.stream.removeAllListeners('data'));
  }

  ask(request: Buffer): Promise<Said> {
    this.said = undefined;
    return new Promise((resolve) => {
      this.wake = resolve;
      if (this.socket.destroyed) this.finish();
      else this.socket.write(request);
    });
  }

  close(): void {
    this.socket.destroy();
  }

  private receive(bytes: Buffer): void {
    const { messages, rest } = splitMessages(Buffer.concat([this.unread, bytes]));
    this.unread = rest;
    for (const message of messages) {
      (typeOf(message) === Answer.notification ? this.notifications : this.messages).push(message);
      if (typeOf(message) === Answer.ready) this.finish(message.toString('latin1', HEADER_LENGTH));
    }
  }

  private finish(status?: string): void {
    if (!this.wake) return;
    this.wake((this.said = { messages: this.messages.splice(0), status }));
    this.wake = undefined;
  }
}
