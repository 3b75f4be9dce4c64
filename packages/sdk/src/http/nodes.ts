import { Connection, type HttpReply } from './connection.ts';
import { compareEpochs } from './epoch.ts';

/** How often, on average, a client in use moves on. Without that, all would stay on the node that was restarted first. */
const MOVE_EVERY_MS = 30_000;
const READINESS_TIMEOUT_MS = 2000;

const nextMoveAt = (): number => performance.now() + MOVE_EVERY_MS * (0.5 + Math.random());

/** The nodes that a client may call. It keeps to one, so that its calls share connections and commits. */
export class Nodes {
  /** The header of the highest epoch that any of them has shown. */
  epoch: string | undefined;

  private readonly all: Connection[];
  private place = 0;
  private moveAt = nextMoveAt();

  constructor(urls: readonly URL[]) {
    this.all = urls.map((url) => new Connection(url, urls.length > 1));
  }

  get count(): number {
    return this.all.length;
  }

  /** The node in use, or else the first after it that has not `failed` this call. */
  choose(failed?: ReadonlySet<Connection>): Connection {
    if (this.count > 1 && performance.now() >= this.moveAt) void this.moveOn();
    let steps = 0;
    while (steps < this.count && failed?.has(this.after(steps))) steps++;
    return this.after(steps);
  }

  /** Of the many calls that fail on a node together, only the first moves the client. */
  leave(node: Connection): void {
    if (node === this.after(0)) this.place = (this.place + 1) % this.count;
  }

  /** Learns from an answer. It is false if the answer comes from a database that has been replaced. */
  accepts(node: Connection, { epoch }: HttpReply): boolean {
    const standing = compareEpochs(epoch, this.epoch);
    if (standing === 'newer' || standing === 'unrelated') this.epoch = epoch;
    // A poll that waits elsewhere could yet lease jobs in the old database.
    if (standing === 'newer') for (const other of this.all) if (other !== node) other.withdrawHeld();
    return standing !== 'older';
  }

  private after(steps: number): Connection {
    return this.all[(this.place + steps) % this.count] as Connection;
  }

  /** Asks first, so that no call is spent on finding out that the node is away. */
  private async moveOn(): Promise<void> {
    this.moveAt = nextMoveAt();
    const node = this.after(1 + Math.floor(Math.random() * (this.count - 1)));
    const request = { method: 'GET', path: '/readyz', headers: {}, timeoutMs: READINESS_TIMEOUT_MS };
    const reply = await node.send(request).catch(() => undefined);
    if (reply?.status !== 200 || !['same', 'newer'].includes(compareEpochs(reply.epoch, this.epoch))) return;
    this.accepts(node, reply);
    this.place = this.all.indexOf(node);
  }
}
