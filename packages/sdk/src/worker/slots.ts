/** The longest that a free slot waits for others, so that one poll can fill them all. */
const GATHER_MS = 5;

interface Waiter {
  count: number;
  wake(): void;
}

/** Counts the jobs that a worker may still take. Only its poll loop waits on it. */
export class Slots {
  free: number;
  private readonly size: number;
  private waiter: Waiter | undefined;

  constructor(size: number) {
    this.size = size;
    this.free = size;
  }

  take(): void {
    this.free--;
  }

  giveBack(): void {
    this.free++;
    if (this.waiter && this.free >= this.waiter.count) this.waiter.wake();
  }

  /** Resolves when a poll is worth making: at once if a quarter is free, or else soon after one slot is. */
  async untilWorthPolling(): Promise<void> {
    do {
      await this.untilFree(1);
      await this.untilFree(Math.ceil(this.size / 4), GATHER_MS);
      // Answers come in bursts, a commit at a time: let the rest of this one free their slots, or fill them again.
      await new Promise(setImmediate);
    } while (this.free < 1);
  }

  untilAllFree(): Promise<void> {
    return this.untilFree(this.size);
  }

  private async untilFree(count: number, atMostMs?: number): Promise<void> {
    if (this.free >= count) return;
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((wake) => {
      this.waiter = { count, wake };
      if (atMostMs !== undefined) timer = setTimeout(wake, atMostMs);
    });
    clearTimeout(timer);
    this.waiter = undefined;
  }
}
