import { Channels } from './channels.ts';
import type { ClientStream } from './client-stream.ts';
import { Answer, encode, HEADER_LENGTH, IDLE, readStartupParameters, readString, Request, typeOf } from './protocol.ts';
import { Settings } from './settings.ts';
import { Statements } from './statements.ts';

/** PGlite cannot wait for more input in the middle of a statement: it would take the silence for a lost client. */
const COPY_FROM_CLIENT = /\bfrom\s+stdin\b/i;
const REFUSE_COPY = encode(Request.copyFail, 'the embedded database does not support it; use INSERT');

/** What a connection would have to itself on a real server. */
export class Connection {
  readonly settings: Settings;
  readonly statements: Statements;
  readonly channels = new Channels();
  /** True from its first request until PostgreSQL says that no transaction is open. */
  inTransaction = false;
  /** Whether the latest statement failed or rolled back. */
  aborted = false;
  /** Whether it dropped every prepared statement of the session. */
  deallocatedAll = false;

  constructor(
    id: number,
    readonly stream: ClientStream,
    startup: Buffer,
  ) {
    this.settings = new Settings(readStartupParameters(startup));
    this.statements = new Statements(id);
  }

  /** A request as the session must get it. */
  translate(request: Buffer[]): Buffer {
    this.inTransaction = true;
    const messages: Buffer[] = [];
    for (const original of request) {
      const { message, sql } = this.statements.translate(original);
      messages.push(message);
      if (sql === undefined) continue;
      this.settings.noteSql(sql);
      this.channels.noteSql(sql);
      if (typeOf(message) === Request.query && COPY_FROM_CLIENT.test(sql)) messages.push(REFUSE_COPY);
    }
    return Buffer.concat(messages);
  }

  observe(answer: Buffer): void {
    const type = typeOf(answer);
    if (type === Answer.ready) this.inTransaction = answer.toString('latin1', HEADER_LENGTH) !== IDLE;
    else if (type === Answer.error) this.aborted = true;
    else if (type === Answer.commandComplete) {
      const tag = readString(answer).text;
      this.aborted = tag === 'ROLLBACK';
      this.deallocatedAll ||= tag === 'DEALLOCATE ALL' || tag === 'DISCARD ALL';
      this.channels.noteCompleted(tag);
    }
  }
}
