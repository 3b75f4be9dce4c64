import { isRace, isUnavailable } from '../database/errors.ts';

export interface Entry<Item, Result> {
  item: Item;
  resolve(this: void, result: Result): void;
  reject(this: void, error: unknown): void;
}

/**
 * Does one batch in one transaction, and settles its entries after the commit. It gives back the entries that must wait
 * for the next batch. If it throws, it must have settled none.
 */
export type BatchWork<Item, Result> = (
  partition: number,
  entries: Entry<Item, Result>[],
) => Promise<Entry<Item, Result>[]>;

/** Chooses which of the waiting entries make the next batch. */
export interface Queue<Queued> {
  readonly size: number;
  /** Whether a batch should begin beside so many that are at work. */
  isReady(atWork: number): boolean;
  push(entry: Queued): void;
  take(): Queued[];
  /** A batch is over. Those in `again` go back to the front. */
  finish(taken: Queued[], again: Queued[]): void;
}

/** First come, first served, and one batch at a time. */
export class InOrder<Queued> implements Queue<Queued> {
  private readonly entries: Queued[] = [];

  constructor(private readonly maxBatch: number) {}

  get size(): number {
    return this.entries.length;
  }

  isReady(atWork: number): boolean {
    return atWork === 0 && this.size > 0;
  }

  push(entry: Queued): void {
    this.entries.push(entry);
  }

  take(): Queued[] {
    return this.entries.splice(0, this.maxBatch);
  }

  finish(_taken: Queued[], again: Queued[]): void {
    this.entries.unshift(...again);
  }
}

interface Line<Kind> {
  queue: Kind;
  atWork: number;
  isAboutToTake: boolean;
}

const RACES_PER_BATCH = 4;

/** A queue for each partition. A batch is whatever arrived while the one before it was at work. */
export class Batcher<Item, Result, Kind extends Queue<Entry<Item, Result>> = Queue<Entry<Item, Result>>> {
  private readonly lines = new Map<number, Line<Kind>>();

  constructor(
    private readonly newQueue: (partition: number) => Kind,
    private readonly work: BatchWork<Item, Result>,
  ) {}

  queueOf(partition: number): Kind {
    return this.lineOf(partition).queue;
  }

  waiting(partition: number): number {
    return this.queueOf(partition).size;
  }

  submit(partition: number, item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      const line = this.lineOf(partition);
      line.queue.push({ item, resolve, reject });
      this.consider(partition, line);
    });
  }

  private lineOf(partition: number): Line<Kind> {
    let line = this.lines.get(partition);
    if (!line) this.lines.set(partition, (line = { queue: this.newQueue(partition), atWork: 0, isAboutToTake: false }));
    return line;
  }

  private consider(partition: number, line: Line<Kind>): void {
    if (line.isAboutToTake || !line.queue.isReady(line.atWork)) return;
    line.isAboutToTake = true;
    // Lets in the requests that have already arrived.
    setImmediate(() => void this.runBatch(partition, line));
  }

  private async runBatch(partition: number, line: Line<Kind>): Promise<void> {
    line.isAboutToTake = false;
    const taken = line.queue.take();
    // All must wait for a batch that is at work, whose end brings us here again.
    if (taken.length === 0) return;
    line.atWork++;
    this.consider(partition, line);
    line.queue.finish(taken, await this.isolate(partition, taken));
    line.atWork--;
    this.consider(partition, line);
  }

  /** Halves a batch that fails until the entry at fault stands alone, so that it never takes its neighbours with it. */
  private async isolate(partition: number, entries: Entry<Item, Result>[], races = 0): Promise<Entry<Item, Result>[]> {
    try {
      return await this.work(partition, entries);
    } catch (error) {
      if (isRace(error) && races < RACES_PER_BATCH) return this.isolate(partition, entries, races + 1);
      if (entries.length === 1 || isUnavailable(error)) {
        for (const { reject } of entries) reject(error);
        return [];
      }
      const half = Math.ceil(entries.length / 2);
      const left = await this.isolate(partition, entries.slice(0, half));
      return [...left, ...(left.length > 0 ? entries.slice(half) : await this.isolate(partition, entries.slice(half)))];
    }
  }
}
