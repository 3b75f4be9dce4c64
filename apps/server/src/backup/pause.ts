import { Injectable, Logger, type OnModuleInit } from '@nestjs/common';
import { Database } from '../database/database.ts';
import { Routine } from '../support/routine.ts';
import { Shutdown } from '../support/shutdown.ts';
import { readRestoration } from './restorations.sql.ts';

/** How soon a node learns that another was told to resume. */
const LOOK_MS = 1000;
const REMIND_MS = 10 * 60_000;

/**
 * Whether the database was restored, and nobody has resumed it yet. Whatever acts on the outside world, or because time
 * has passed, asks here first. A pause only ever ends: a restore raises the epoch, at which a node starts afresh.
 */
@Injectable()
export class Pause implements OnModuleInit {
  /** Set while it is on. */
  warning: string | undefined;
  private readonly logger = new Logger('Restore');
  private readonly waiting = new Set<() => void>();

  constructor(
    private readonly database: Database,
    private readonly shutdown: Shutdown,
  ) {}

  get isOn(): boolean {
    return this.warning !== undefined;
  }

  /** Nest awaits this before it starts any background work. */
  async onModuleInit(): Promise<void> {
    this.warning = (await this.database.transaction(readRestoration)).warning ?? undefined;
    if (!this.isOn) return;
    const remind = async (): Promise<unknown> => this.isOn && this.logger.warn(this.warning);
    new Routine('Telling of the pause', REMIND_MS, this.shutdown, remind).runWithin(0);
    new Routine('Reading whether the server is paused', LOOK_MS, this.shutdown, () => this.look()).runWithin(LOOK_MS);
    this.shutdown.signal.addEventListener('abort', () => this.wakeAll());
  }

  /** Ends the pause if the database has been resumed. */
  async look(): Promise<void> {
    if (!this.isOn || (await this.database.transaction(readRestoration)).paused || !this.isOn) return;
    this.warning = undefined;
    this.logger.warn('The server has been resumed after its restore.');
    this.wakeAll();
  }

  /** Holds a long poll. It gives what is left of `waitMs` if the pause ends by then, and else nothing. */
  async outlast(waitMs: number, hangUp: AbortSignal): Promise<number | undefined> {
    if (hangUp.aborted || this.shutdown.signal.aborted) return undefined;
    const until = performance.now() + waitMs;
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        hangUp.removeEventListener('abort', wake);
        this.waiting.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, waitMs);
      hangUp.addEventListener('abort', wake);
      this.waiting.add(wake);
    });
    return this.isOn ? undefined : Math.max(0, Math.ceil(until - performance.now()));
  }

  private wakeAll(): void {
    for (const wake of this.waiting) wake();
  }
}
