import { Duplex } from 'node:stream';
import { Request, splitMessages, typeOf } from './protocol.ts';

/** After one of these the client waits for an answer. */
const ENDS_A_REQUEST: ReadonlySet<string> = new Set([Request.query, Request.sync, Request.flush]);

/** What `pg` takes for a socket. It gathers the client's bytes into requests, and carries the answers back. */
export class ClientStream extends Duplex {
  /** Whether the client has said goodbye. */
  leaving = false;
  private unread: Buffer = Buffer.alloc(0);
  private gathered: Buffer[] = [];
  private started = false;
  private readonly requests: Buffer[][] = [];
  private wake: (() => void) | undefined;

  /** The next request's messages, or nothing once the connection has ended. The first is the startup message. */
  async nextRequest(): Promise<Buffer[] | undefined> {
    while (!this.destroyed && this.requests.length === 0 && !this.leaving) {
      await new Promise<void>((resolve) => (this.wake = resolve));
    }
    return this.destroyed ? undefined : this.requests.shift();
  }

  send(bytes: Buffer): void {
    if (!this.destroyed && bytes.length > 0) this.push(bytes);
  }

  connect(): this {
    process.nextTick(() => this.emit('connect'));
    return this;
  }

  // `pg` tunes its socket with these four; none has a meaning in memory.
  setNoDelay(): void {}
  setKeepAlive(): void {}
  ref(): void {}
  unref(): void {}

  override _read(): void {}

  override _writev(writes: { chunk: Buffer }[], done: () => void): void {
    this.unread = Buffer.concat([this.unread, ...writes.map(({ chunk }) => chunk)]);
    if (!this.started) this.takeStartup();
    if (this.started) this.takeMessages();
    this.wake?.();
    done();
  }

  override _final(done: () => void): void {
    this.leaving = true;
    this.wake?.();
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.wake?.();
    done(error);
  }

  private takeStartup(): void {
    const length = this.unread.length < 4 ? Infinity : this.unread.readUInt32BE(0);
    if (this.unread.length < length) return;
    this.requests.push([this.unread.subarray(0, length)]);
    this.unread = this.unread.subarray(length);
    this.started = true;
  }

  private takeMessages(): void {
    const { messages, rest } = splitMessages(this.unread);
    this.unread = rest;
    for (const message of messages) {
      const type = typeOf(message);
      if (type === Request.terminate) this.leaving = true;
      else this.gathered.push(message);
      if (!ENDS_A_REQUEST.has(type)) continue;
      this.requests.push(this.gathered);
      this.gathered = [];
    }
  }
}
