import { AsyncLocalStorage } from 'node:async_hooks';
import type { Server } from 'node:http';
import { Dice } from '@millrace/engine/dice';
import { EPOCH, type Timeline } from './timeline.ts';

const HOUR_MS = 3_600_000;

/** The machine whose code is running. */
export const running = new AsyncLocalStorage<Machine>();

/** One life of a server's process. Its code runs only when the timeline calls it, so it can be stopped anywhere. */
export class Machine {
  isDead = false;
  /** Its server has started. */
  isUp = false;
  frozenUntil = 0;
  /** How many things it waits for that the timeline is about to bring, timers aside. */
  awaited = 0;
  http: Server | undefined;
  /** What it has printed. */
  log = '';
  /** Behind `node:crypto`. */
  readonly secrets: Dice;
  /** Behind `Math.random`, once it is up: how much the libraries draw before that depends on what they have cached. */
  readonly chance: Dice;
  /** Called when it dies. */
  readonly connections = new Set<{ cut(): void }>();
  private readonly skewMs: number;
  private readonly bornAt: number;

  constructor(
    readonly name: string,
    readonly timeline: Timeline,
    dice: Dice,
  ) {
    this.secrets = new Dice(dice.below(2 ** 31));
    this.chance = new Dice(dice.below(2 ** 31));
    this.skewMs = dice.below(4 * HOUR_MS) - 2 * HOUR_MS;
    this.bornAt = timeline.now - 1 - dice.below(1000);
  }

  get wallClock(): number {
    return Math.floor(EPOCH + this.timeline.now + this.skewMs);
  }

  get monotonicClock(): number {
    return this.timeline.now - this.bornAt;
  }

  /** Runs some of its code then, or when it has thawed, or never if it has died. */
  at(time: number, code: () => unknown): void {
    this.timeline.at(time, () => {
      if (this.isDead) return;
      if (this.timeline.now < this.frozenUntil) this.at(this.frozenUntil, code);
      else running.run(this, code);
    });
  }

  soon(code: () => unknown): void {
    this.awaited++;
    this.at(this.timeline.now, () => {
      this.awaited--;
      code();
    });
  }

  /** As `kill -9`: none of its code runs again, not even to clean up. */
  die(): void {
    this.isDead = true;
    for (const connection of this.connections) connection.cut();
    this.http?.close();
  }
}
