import pg from 'pg';
import { ClientStream } from './client-stream.ts';
import { Connection } from './connection.ts';
import {
  Answer,
  fatalError,
  HEADER_LENGTH,
  query,
  readFirstColumn,
  readString,
  splitMessages,
  SYNC,
  typeOf,
  WELCOME,
} from './protocol.ts';
import type { Session } from './session.ts';
import { Turns } from './turns.ts';

/** A forgotten transaction stops every connection, so there is a limit even where none is set. */
const DEFAULT_IDLE_IN_TRANSACTION_MS = 60_000;

const IDLE_IN_TRANSACTION = fatalError(
  '25P03',
  'terminating connection due to idle-in-transaction timeout: the embedded database runs one transaction at a time, ' +
    'so a transaction must never wait for a second connection',
);

/** The first undoes unsynced work, which Sync would commit. It is skipped after an error, hence the second. */
const ROLL_BACK: readonly Buffer[] = [query('ROLLBACK'), SYNC, query('ROLLBACK')];

function isError(message: Buffer): boolean {
  return typeOf(message) === Answer.error;
}

/** Lets many connections share the one session, a transaction at a time and in the order in which they asked. */
export class Bridge {
  private readonly turns = new Turns();
  private readonly streams = new Set<ClientStream>();
  private readonly connections = new Set<Connection>();
  private connectionsMade = 0;
  /** Whose settings the session has now. */
  private configuredFor: Connection | undefined;
  private refusal: Error | undefined;

  constructor(private readonly session: Session) {}

  /** Makes the stream for one `pg` client. */
  open(): ClientStream {
    const stream = new ClientStream();
    this.streams.add(stream);
    stream.once('close', () => this.streams.delete(stream));
    this.serve(stream).then(
      () => stream.push(null),
      (error: Error) => stream.destroy(error),
    );
    stream.once('end', () => stream.destroy());
    return stream;
  }

  /** Ends every connection, and answers later ones with `reason`. */
  shut(reason: Error): void {
    this.refusal ??= reason;
    // A client that has said goodbye would take an error for a fault.
    for (const stream of this.streams) stream.destroy(stream.leaving ? undefined : reason);
  }

  private async serve(stream: ClientStream): Promise<void> {
    const [startup] = (await stream.nextRequest()) ?? [];
    if (!startup) return;
    if (this.refusal) throw this.refusal;
    const connection = new Connection(++this.connectionsMade, stream, startup);
    const refusal = await this.inTurn(() => this.configure(connection));
    stream.send(refusal ?? WELCOME);
    if (refusal) return;
    this.connections.add(connection);
    try {
      for (let request = await stream.nextRequest(); request; request = await stream.nextRequest()) {
        const first = request;
        if (!(await this.inTurn(() => this.transact(connection, first)))) break;
      }
    } finally {
      this.connections.delete(connection);
    }
    // The client does not wait for this: it may be the one that the current transaction is waiting for.
    this.inTurn(() => this.cleanUpAfter(connection)).catch((error: Error) => this.shut(error));
  }

  private async cleanUpAfter({ statements, channels }: Connection): Promise<void> {
    await this.exchange(statements.closeMessages());
    if (channels.names.size > 0) await this.listenForAll();
  }

  private async inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    await this.turns.take();
    try {
      if (this.refusal) throw this.refusal;
      return await work();
    } finally {
      this.turns.pass();
    }
  }

  /** Gives the session the connection's settings and statements. Returns PostgreSQL's objection, if it has one. */
  private async configure(connection: Connection): Promise<Buffer | undefined> {
    if (this.configuredFor === connection) return undefined;
    const error = (await this.exchange([query(connection.settings.applySql())])).find(isError);
    if (error) return error;
    this.configuredFor = connection;
    await this.exchange(connection.statements.restoreMessages());
    return undefined;
  }

  /** Runs requests until no transaction is open. Returns whether the connection is still alive. */
  private async transact(connection: Connection, first: Buffer[]): Promise<boolean> {
    const { stream } = connection;
    if (stream.destroyed) return false;
    const refusal = await this.configure(connection);
    if (refusal) {
      stream.send(refusal);
      return false;
    }
    await this.relay(connection, first);
    while (connection.inTransaction) {
      const request = await this.nextInTransaction(connection);
      if (!request) {
        await this.exchange(ROLL_BACK);
        connection.aborted = true;
        break;
      }
      await this.relay(connection, request);
    }
    await this.settle(connection);
    return !connection.inTransaction;
  }

  private async nextInTransaction({ stream, settings }: Connection): Promise<Buffer[] | undefined> {
    const timer = setTimeout(() => {
      stream.send(IDLE_IN_TRANSACTION);
      stream.destroy();
    }, settings.idleInTransactionMs() ?? DEFAULT_IDLE_IN_TRANSACTION_MS);
    const request = await stream.nextRequest();
    clearTimeout(timer);
    return request;
  }

  private async relay(connection: Connection, request: Buffer[]): Promise<void> {
    const answers = await this.exchange([connection.translate(request)]);
    for (const answer of answers) connection.observe(answer);
    connection.stream.send(Buffer.concat(answers));
  }

  /** Takes note of what a transaction changed in the session that belongs to its connection alone. */
  private async settle(connection: Connection): Promise<void> {
    if (connection.deallocatedAll) {
      connection.deallocatedAll = false;
      for (const { statements } of this.connections) statements.markLost();
      connection.statements.forget();
    }
    if (connection.channels.settle(!connection.aborted)) await this.listenForAll();
    const readSettings = connection.settings.readSql();
    if (!readSettings) return;
    const row = (await this.exchange([query(readSettings)])).find((answer) => typeOf(answer) === Answer.dataRow);
    if (row) connection.settings.update(readFirstColumn(row));
    // RESET goes back to the session's value, not to the one that this connection started with.
    this.configuredFor = undefined;
  }

  /** The session listens on every channel that some connection wants. */
  private async listenForAll(): Promise<void> {
    const wanted = new Set([...this.connections].flatMap(({ channels }) => [...channels.names]));
    const listens = [...wanted].map((name) => `LISTEN ${pg.escapeIdentifier(name)};`);
    await this.exchange([query(`UNLISTEN *; ${listens.join(' ')}`)]);
  }

  /** Returns the session's answers, less the notifications, which go to whoever listens. */
  private async exchange(messages: readonly Buffer[]): Promise<Buffer[]> {
    if (messages.length === 0) return [];
    const answers: Buffer[] = [];
    for (const answer of splitMessages(await this.session.exchange(Buffer.concat(messages))).messages) {
      if (typeOf(answer) === Answer.notification) this.notify(answer);
      else answers.push(answer);
    }
    return answers;
  }

  private notify(notification: Buffer): void {
    const channel = readString(notification, HEADER_LENGTH + 4).text;
    for (const { channels, stream } of this.connections) if (channels.names.has(channel)) stream.send(notification);
  }
}
