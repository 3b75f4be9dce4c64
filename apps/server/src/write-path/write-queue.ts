import type { Outcome } from '../receipts/receipt.ts';
import type { Entry, Queue } from '../support/batcher.ts';
import { addressOf, ENGINE, type Request } from './orders.ts';

/** Without a request, it asks only that waiting polls be served. */
export interface Item {
  request?: Request;
  /** What the request is addressed to. */
  subject?: string;
  /** When it first found its instance locked. */
  lostAt?: number;
  /** Called in its batch, just before jobs are handed out, with the subjects whose requests it has put off. */
  beforeHandOut?: (putOff: Set<string | undefined>) => void;
}

export type Queued = Entry<Item, Outcome>;

const MAX_BATCH = 500;
/** With so many waiting, a second batch is decided while the database works on the first. */
const WORTH_A_SECOND_BATCH = 48;
/** While jobs wait for busy workers, a batch takes one start for each so many other requests, but no fewer than so many. */
const REQUESTS_PER_START = 8;

export const startsWork = ({ order, by }: Request): boolean => order.kind === 'start' && by !== ENGINE;

export function itemOf(request: Request): Item {
  const address = addressOf(request.order);
  return { request, subject: 'workflowId' in address ? address.workflowId : address.instanceKey };
}

/** One partition's waiting requests. Work that has begun goes before new work. */
export class WriteQueue implements Queue<Queued> {
  private starts: Queued[] = [];
  private others: Queued[] = [];
  /** The subjects of the batches at work. What else is addressed to one of them waits, and so keeps its order. */
  private readonly inHand = new Set<string | undefined>();

  constructor(
    private readonly maxAtWork: number,
    private readonly areWorkersBehind: () => boolean,
  ) {}

  get size(): number {
    return this.starts.length + this.others.length;
  }

  waiting(kind: 'starts' | 'others'): number {
    return this[kind].length;
  }

  isReady(atWork: number): boolean {
    if (atWork === 0) return this.size > 0;
    if (atWork >= this.maxAtWork || this.size < WORTH_A_SECOND_BATCH) return false;
    // Beside a batch on a wide instance, one of polls alone would load that instance anew to hand out its jobs.
    let free = Math.min(this.starts.length, this.roomForStarts(0));
    for (const { item } of this.others) {
      if (free >= WORTH_A_SECOND_BATCH) break;
      if (item.subject !== undefined && !this.inHand.has(item.subject)) free++;
    }
    return free >= WORTH_A_SECOND_BATCH;
  }

  push(entry: Queued): void {
    this[this.listFor(entry)].push(entry);
  }

  take(): Queued[] {
    // Starts are never shut out altogether.
    const others = this.takeFrom('others', MAX_BATCH - Math.min(this.starts.length, REQUESTS_PER_START));
    const taken = this.takeFrom('starts', this.roomForStarts(others.length)).concat(others);
    for (const { item } of taken) if (item.subject !== undefined) this.inHand.add(item.subject);
    return taken;
  }

  finish(taken: Queued[], again: Queued[]): void {
    for (const { item } of taken) this.inHand.delete(item.subject);
    for (const list of ['starts', 'others'] as const)
      this[list].unshift(...again.filter((entry) => this.listFor(entry) === list));
  }

  private listFor({ item: { request } }: Queued): 'starts' | 'others' {
    return request && startsWork(request) ? 'starts' : 'others';
  }

  private roomForStarts(others: number): number {
    const share = Math.max(REQUESTS_PER_START, Math.floor(others / REQUESTS_PER_START));
    return Math.min(MAX_BATCH - others, this.areWorkersBehind() ? share : Infinity);
  }

  private takeFrom(list: 'starts' | 'others', most: number): Queued[] {
    if (this.inHand.size === 0) return this[list].splice(0, most);
    const taken: Queued[] = [];
    this[list] = this[list].filter((entry) => {
      const isTaken = taken.length < most && !this.inHand.has(entry.item.subject);
      if (isTaken) taken.push(entry);
      return !isTaken;
    });
    return taken;
  }
}
