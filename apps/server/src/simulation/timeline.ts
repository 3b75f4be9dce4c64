import { setImmediate } from 'node:timers';

/** When the simulation begins, by the database's clock. */
export const EPOCH = Date.UTC(2030, 0, 1);

interface Entry {
  at: number;
  action: () => unknown;
}

/** Resolves once every promise that can settle without outside help has. */
export const quiet = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

/** Virtual time. One thing happens at a time, and all that follows from it is over before the next begins. */
export class Timeline {
  /** Milliseconds since `EPOCH`. */
  now = 0;
  /** What has happened. Two runs of one seed give the same lines. */
  readonly trace: string[] = [];
  /** The next is last. Those of one moment happen in the order of asking. */
  private readonly entries: Entry[] = [];

  at(time: number, action: () => unknown): void {
    const at = Math.max(time, this.now);
    this.entries.splice(this.entries.findLastIndex((entry) => entry.at > at) + 1, 0, { at, action });
  }

  after(delayMs: number, action: () => unknown): void {
    this.at(this.now + delayMs, action);
  }

  pause(delayMs: number): Promise<void> {
    return new Promise((resolve) => this.after(delayMs, resolve));
  }

  /** Time stands still for `work`, which may wait for the real world. */
  still<Result>(work: () => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => this.after(0, () => work().then(resolve, reject)));
  }

  note(what: string): void {
    this.trace.push(`${this.now.toFixed(2).padStart(9)} ${what}`);
  }

  async step(): Promise<void> {
    const entry = this.entries.pop();
    if (!entry) throw new Error('Nothing more can happen, and the simulation is not over.');
    this.now = entry.at;
    await entry.action();
    await quiet();
  }
}
