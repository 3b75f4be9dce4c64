import { setMaxListeners } from 'node:events';
import { Injectable } from '@nestjs/common';

/** Tells long polls and background work that the server is stopping, and waits for the latter. */
@Injectable()
export class Shutdown {
  private readonly controller = new AbortController();
  private readonly running = new Set<Promise<unknown>>();
  readonly signal: AbortSignal = this.controller.signal;

  constructor() {
    setMaxListeners(0, this.signal);
  }

  begin(): void {
    this.controller.abort();
  }

  /** `work` must handle its own errors. */
  track(work: Promise<unknown>): void {
    this.running.add(work);
    void work.finally(() => this.running.delete(work));
  }

  async finished(): Promise<void> {
    while (this.running.size > 0) await Promise.allSettled(this.running);
  }
}
