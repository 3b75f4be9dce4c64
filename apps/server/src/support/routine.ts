import { report } from './report.ts';
import type { Shutdown } from './shutdown.ts';

/** Background work that runs again and again, one round at a time, until the server stops. */
export class Routine {
  private timer: NodeJS.Timeout | undefined;
  private nextAt = Infinity;
  private isRunning = false;

  constructor(
    private readonly what: string,
    private readonly everyMs: number,
    private readonly shutdown: Shutdown,
    private readonly round: () => Promise<unknown>,
  ) {
    shutdown.signal.addEventListener('abort', () => clearTimeout(this.timer));
  }

  /** Starts the routine, or brings its next round forward. */
  runWithin(delayMs: number): void {
    const at = performance.now() + Math.min(delayMs, this.everyMs);
    if (at >= this.nextAt) return;
    this.nextAt = at;
    if (!this.isRunning) this.arm();
  }

  private arm(): void {
    clearTimeout(this.timer);
    if (this.shutdown.signal.aborted) return;
    this.timer = setTimeout(() => this.shutdown.track(this.run()), Math.max(0, this.nextAt - performance.now()));
  }

  private async run(): Promise<void> {
    this.isRunning = true;
    this.nextAt = Infinity;
    await this.round().catch((error: unknown) => report(`${this.what} failed, and will be tried again`, error));
    this.isRunning = false;
    this.nextAt = Math.min(this.nextAt, performance.now() + this.everyMs);
    this.arm();
  }
}
