import { setMaxListeners } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';

/** Tells long polls and background work that the server is stopping, and waits for the latter. */
@Injectable()
export class Shutdown {
  private readonly controller = new AbortController();
  private readonly running = new Set<Promise<unknown>>();
  readonly signal: AbortSignal = this.controller.signal;
  /** The server is going to stop, or is stopping, so callers should go elsewhere. */
  isDraining = false;

  constructor() {
    setMaxListeners(0, this.signal);
  }

  /** Goes on serving for this long, so that a load balancer can notice before any call is refused. */
  async drain(ms: number): Promise<void> {
    this.isDraining = true;
    await pause(ms, undefined, { signal: this.signal }).catch(() => undefined);
  }

  begin(): void {
    this.isDraining = true;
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
