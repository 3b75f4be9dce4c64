import { ClientStream } from '../database/embedded/client-stream.ts';
import { encode, IDLE, readString, Request, typeOf, WELCOME } from '../database/embedded/protocol.ts';
import { must } from '../support/collections.ts';
import type { Backend, Said } from './backend.ts';
import type { Machine } from './machine.ts';
import type { Statement } from './store.ts';
import type { World } from './world.ts';

const BACKEND_KEY = 'K';
const WRITES = /\b(?:INSERT INTO|DELETE FROM|UPDATE \w+ SET)\b/;
/** The database may be slow to learn that a connection is gone, and holds its locks until then. */
const LONGEST_LINGERING_MS = 300;

const networkError = (code: string): Error => Object.assign(new Error(code), { code });

/** A machine's connection to the database. Each statement and each answer is a step, and takes a time of its own. */
export class Link {
  readonly stream = new ClientStream();
  isListening = false;
  private readonly name: string;
  /** The text of each prepared statement. */
  private readonly prepared = new Map<string, string>();
  private readonly onTheWay: (Statement & { arrivesAt: number })[] = [];
  private backend: Backend | undefined;
  /** A step of the database's end is on the timeline, or its statement waits for a lock. */
  private isBusy = false;
  private state: 'open' | 'leaving' | 'cut' = 'open';
  private lastAnswerAt = 0;
  private unanswered = 0;
  private transaction = { writes: false, notifies: false };

  constructor(
    readonly machine: Machine,
    private readonly world: World,
    number: number,
  ) {
    this.name = `${machine.name}/${number}`;
    machine.connections.add(this);
    world.links.add(this);
    void this.read();
  }

  /** The machine hears of it at once. Some of what it has sent may still arrive, such as a COMMIT. */
  cut(code = 'ECONNRESET'): void {
    if (this.state === 'cut') return;
    this.state = 'cut';
    this.onTheWay.splice(this.world.dice.below(this.onTheWay.length + 1));
    this.count(-this.unanswered);
    this.machine.connections.delete(this);
    this.machine.soon(() => this.stream.destroy(networkError(code)));
    this.goOn();
  }

  async passOnNotifications(): Promise<void> {
    const { store, nemesis } = this.world;
    for (const notification of this.backend ? await store.notificationsFor(this.backend) : []) {
      if (!nemesis.strikes('hint dropped')) this.deliver(() => this.stream.send(notification));
    }
  }

  private async read(): Promise<void> {
    const { stream, world } = this;
    await stream.nextRequest();
    if (world.timeline.now < world.databaseBackAt) return this.cut('ECONNREFUSED');
    this.count(1);
    this.isBusy = true;
    world.timeline.after(world.latencyMs(), () => this.welcome());
    for (let request = await stream.nextRequest(); request; request = await stream.nextRequest()) {
      if (this.state !== 'open') return;
      const arrivesAt = world.timeline.now + world.latencyMs();
      this.onTheWay.push({ bytes: Buffer.concat(request), sql: this.sqlOf(request), arrivesAt });
      this.count(1);
      this.goOn();
    }
    if (!stream.leaving || this.state === 'cut') return this.cut();
    this.state = 'leaving';
    this.goOn();
  }

  private async welcome(): Promise<void> {
    this.backend = await this.world.store.lend();
    // A server that is not told its session's true process id takes the database for a pooler.
    const key = Buffer.alloc(8);
    key.writeInt32BE(this.backend.pid);
    this.answer(Buffer.concat([encode(BACKEND_KEY, key), WELCOME]));
    this.rest();
  }

  private count(change: number): void {
    this.unanswered += change;
    this.machine.awaited += change;
  }

  private sqlOf(request: Buffer[]): string {
    for (const message of request) {
      const type = typeOf(message);
      if (type !== Request.query && type !== Request.parse && type !== Request.bind) continue;
      const first = readString(message);
      if (type === Request.query) return first.text;
      const second = readString(message, first.next).text;
      if (type === Request.bind) return this.prepared.get(second) ?? '';
      this.prepared.set(first.text, second);
    }
    return '';
  }

  private goOn(): void {
    const { timeline, dice } = this.world;
    const [next] = this.onTheWay;
    if (this.isBusy || (!next && this.state === 'open')) return;
    this.isBusy = true;
    if (next) timeline.at(Math.max(next.arrivesAt, timeline.now + 0.05), () => this.serve());
    else timeline.after(this.state === 'cut' ? dice.below(LONGEST_LINGERING_MS) : 0, () => this.end());
  }

  private async serve(): Promise<void> {
    const { store, nemesis, timeline } = this.world;
    const isCommit = this.onTheWay[0]?.sql === 'COMMIT' && this.transaction.writes;
    if (this.state === 'open') nemesis.consider(this, isCommit ? 'before a commit' : 'before a statement');
    const statement = this.onTheWay.shift();
    if (!statement) return this.rest();
    const { sql } = statement;
    timeline.note(`${this.name} ${sql.trim().slice(0, 120).replaceAll(/\s+/g, ' ')}`);
    this.transaction.writes ||= WRITES.test(sql);
    this.transaction.notifies ||= sql.includes('pg_notify');
    this.isListening ||= /\bLISTEN\b/.test(sql);
    await store.run(must(this.backend, 'session'), statement, (said) => {
      if (this.state === 'open') nemesis.consider(this, isCommit ? 'after a commit' : 'after a statement');
      this.hear(said);
    });
  }

  private hear({ messages, status }: Said): void {
    const { timeline, links } = this.world;
    this.answer(Buffer.concat(messages));
    if (status === undefined) this.cut();
    if (status === IDLE) {
      for (const link of this.transaction.notifies ? links : []) {
        if (link.isListening) timeline.after(0, () => link.passOnNotifications());
      }
      this.transaction = { writes: false, notifies: false };
    }
    this.rest();
  }

  private rest(): void {
    this.isBusy = false;
    this.goOn();
  }

  private answer(bytes: Buffer): void {
    this.deliver(() => {
      this.count(-1);
      this.stream.send(bytes);
    });
  }

  private deliver(arrive: () => void): void {
    this.lastAnswerAt = Math.max(this.lastAnswerAt, this.world.timeline.now + this.world.latencyMs());
    this.machine.at(this.lastAnswerAt, () => this.state === 'cut' || arrive());
  }

  private async end(): Promise<void> {
    const { backend, world, machine } = this;
    this.backend = undefined;
    world.links.delete(this);
    machine.connections.delete(this);
    if (this.state === 'leaving') this.deliver(() => this.stream.destroy());
    if (backend) await world.store.takeBack(backend);
  }
}
