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

const RACES_PER_BATCH = 4;

/** A queue for each partition. A batch is whatever arrived while the one before it was at work. */
export class Batcher<Item, Result> {
  private readonly queues = new Map<number, Entry<Item, Result>[]>();

  constructor(
    private readonly maxSize: number,
    private readonly work: BatchWork<Item, Result>,
  ) {}

  waiting(partition: number): number {
    return this.queues.get(partition)?.length ?? 0;
  }

  submit(partition: number, item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      const queue = this.queues.get(partition);
      if (queue) queue.push({ item, resolve, reject });
      else void this.drain(partition, [{ item, resolve, reject }]);
    });
  }

  private async drain(partition: number, queue: Entry<Item, Result>[]): Promise<void> {
    this.queues.set(partition, queue);
    while (queue.length > 0) {
      // Lets in the requests that have already arrived.
      await new Promise(setImmediate);
      queue.unshift(...(await this.isolate(partition, queue.splice(0, this.maxSize))));
    }
    this.queues.delete(partition);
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
