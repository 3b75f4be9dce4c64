import { setTimeout as reallyPause } from 'node:timers/promises';
import type { Dice } from '@millrace/engine/dice';
import { startServer } from '../index.ts';
import { Link } from './link.ts';
import { Machine } from './machine.ts';
import { Nemesis } from './nemesis.ts';
import { standInForTheWorld } from './stand-ins.ts';
import type { Store } from './store.ts';
import type { Timeline } from './timeline.ts';

export const API_KEY = 'the key of the simulated clients';

/** Never looked up: each connection is a `Link`. */
const DATABASE_URL = 'postgres://simulation@store.invalid/simulation?sslmode=disable';
const LONGEST_DOWN_MS = 2000;
/** A server that spins, or that waits for something real, must fail the run and not hang it. */
const MOST_STEPS = 1_000_000;
const MOST_WAITS_FOR_A_START = 30_000;

/** Hosts that run the real server, and the one store between them. */
export class World {
  /** Every life of every host. */
  readonly machines: Machine[] = [];
  readonly links = new Set<Link>();
  readonly nemesis: Nemesis;
  databaseBackAt = 0;
  steps = 0;
  private linksMade = 0;
  private failure: { error: unknown } | undefined;

  constructor(
    readonly dice: Dice,
    readonly timeline: Timeline,
    readonly store: Store,
  ) {
    this.nemesis = new Nemesis(this);
  }

  get hosts(): Machine[] {
    return this.machines.filter(({ isDead }) => !isDead);
  }

  /** Mostly short, and now and then long enough for much else to overtake. */
  latencyMs(): number {
    const longest = this.dice.oneIn(2000) ? 500 : this.dice.oneIn(40) ? 30 : 1;
    return 0.1 + (longest * this.dice.below(1000)) / 1000;
  }

  addHost(delayMs = 0): void {
    this.timeline.after(delayMs, () => {
      // A server that finds no database at its start gives up.
      if (this.timeline.now < this.databaseBackAt) return this.addHost(100);
      const machine = new Machine(`host${this.machines.length + 1}`, this.timeline, this.dice);
      this.machines.push(machine);
      machine.soon(() => this.begin(this.boot(machine)));
    });
  }

  /** Another takes its place. */
  crash(machine: Machine): void {
    machine.die();
    this.addHost(this.dice.below(LONGEST_DOWN_MS));
  }

  /** For work that nothing waits for. If it fails, so does the run. */
  begin(work: Promise<unknown>): void {
    work.catch((error: unknown) => (this.failure ??= { error }));
  }

  /** Moves time on until `story` is over. Then every host dies. */
  async play(story: () => Promise<void>): Promise<void> {
    const restore = standInForTheWorld((machine) => new Link(machine, this, ++this.linksMade).stream);
    let isOver = false;
    try {
      this.begin(story().then(() => (isOver = true)));
      while (!isOver && !this.failure) {
        if (++this.steps > MOST_STEPS) throw new Error(`It is not over after ${MOST_STEPS} steps.`);
        await this.timeline.step();
        await this.waitForStarts();
      }
      if (this.failure) throw this.failure.error;
    } finally {
      for (const machine of this.hosts) machine.die();
      restore();
    }
  }

  private async boot(machine: Machine): Promise<void> {
    await startServer({ host: '127.0.0.1', port: 0, dataDir: '', databaseUrl: DATABASE_URL, apiKey: API_KEY, env: {} });
    machine.isUp = true;
    this.timeline.note(`${machine.name} is up`);
  }

  /** A server that starts also reads files and loads modules. Time stands still for that. */
  private async waitForStarts(): Promise<void> {
    const isAway = ({ isUp, isDead, awaited }: Machine): boolean => !isUp && !isDead && awaited === 0;
    for (let waits = 0; !this.failure && this.machines.some(isAway); waits++) {
      if (waits === MOST_WAITS_FOR_A_START)
        throw new Error('A starting server waits for neither the database nor a file.');
      await reallyPause(1);
    }
  }
}
