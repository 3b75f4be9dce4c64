import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { Logger } from '@nestjs/common';
import { report } from '../support/report.ts';
import { Fence, type Seen } from './fence.ts';

const RETRY_MS = 1000;

interface Closable {
  close(): Promise<void>;
}

/**
 * One node after another, each for one epoch. What a node holds in memory may have been lost in the promotion, and a
 * version or revision may have come to mean something else. Starting afresh is the one way to forget all of it.
 */
export class Succession<Node extends Closable> {
  private readonly stopping = new AbortController();
  private readonly stopped = once(this.stopping.signal, 'abort');
  private readonly following: Promise<void>;

  constructor(
    /** Closed, while the next is starting. */
    public current: Node,
    private fence: Fence,
    private readonly seen: Seen,
    private readonly start: (fence: Fence) => Promise<Node>,
  ) {
    this.following = this.follow();
  }

  /** No further node is started. */
  end(): void {
    this.stopping.abort();
  }

  async close(): Promise<void> {
    this.end();
    await Promise.all([this.current.close(), this.following.then(() => this.current.close())]);
  }

  private get isOver(): boolean {
    return this.stopping.signal.aborted;
  }

  private async follow(): Promise<void> {
    const logger = new Logger('Database');
    for (;;) {
      await Promise.race([this.fence.ended, this.stopped]);
      if (this.isOver) return;
      logger.warn(`The database was promoted or restored, to epoch ${this.seen.epoch}. This node is starting afresh.`);
      await this.current.close().catch((error: unknown) => report('Leaving the old epoch failed', error));
      if (await this.startNext()) logger.warn(`This node serves epoch ${this.seen.epoch}.`);
    }
  }

  private async startNext(): Promise<boolean> {
    while (!this.isOver) {
      this.fence = new Fence(this.seen);
      try {
        this.current = await this.start(this.fence);
        return true;
      } catch (error) {
        report('Starting afresh failed, and will be tried again', error);
        await delay(RETRY_MS, undefined, { signal: this.stopping.signal }).catch(() => undefined);
      }
    }
    return false;
  }
}
