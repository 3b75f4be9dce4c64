const LEAST_REST_MS = 500;
/** So that an open screen keeps the server busy for a fifth of the time at most. */
const REST_PER_READ = 4;

/** Reads when asked, but rests after each read, and longer after a slow one. What is asked meanwhile takes one read. */
export class Pacer {
  private isBusy = false;
  private isWanted = false;

  constructor(private readonly read: () => Promise<unknown>) {}

  ask(): void {
    this.isWanted = true;
    if (!this.isBusy) void this.run();
  }

  /** Drops what has been asked and not yet begun. */
  forget(): void {
    this.isWanted = false;
  }

  private async run(): Promise<void> {
    this.isBusy = true;
    while (this.isWanted) {
      this.isWanted = false;
      const began = performance.now();
      // The screen shows a failed read, and the next one may work.
      await this.read().catch(() => undefined);
      const restMs = Math.max(LEAST_REST_MS, REST_PER_READ * (performance.now() - began));
      await new Promise((resolve) => setTimeout(resolve, restMs));
    }
    this.isBusy = false;
  }
}
