import type pg from 'pg';
import { cutOffAfter } from './cut-off.ts';

/** One connection can go silent while the host answers others. No transaction by key, and no commit, takes nearly this long. */
const DEADLINE_SECONDS = 15;

/** A connection that is out of its pool for one piece of work. */
export class Loan {
  private spare: (() => void) | undefined;

  constructor(
    readonly client: pg.Client,
    private readonly release: (isBroken: boolean) => void,
    /** Called each second while the work is slow. Without it there is no deadline: the embedded database needs none. */
    private readonly onDelay: (() => void) | undefined,
  ) {}

  startDeadline(): void {
    if (this.onDelay) this.spare ??= cutOffAfter(this.client, DEADLINE_SECONDS, this.onDelay);
  }

  giveBack(isBroken = false): void {
    this.spare?.();
    this.release(isBroken);
  }

  /** False if the connection is broken. */
  async rollBackAndGiveBack(): Promise<boolean> {
    this.startDeadline();
    const isSound = await this.client.query('ROLLBACK').then(
      () => true,
      () => false,
    );
    this.giveBack(!isSound);
    return isSound;
  }
}
