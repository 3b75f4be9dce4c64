import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Peers } from '../cluster/peers.ts';
import { Metrics } from '../operations/metrics.ts';
import { report } from '../support/report.ts';
import { Routine } from '../support/routine.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Clock } from '../time/clock.ts';
import { Commits } from '../write-path/commits.ts';
import { Errands } from './errands.ts';
import { Lanes } from './lanes.ts';

interface Drain {
  /** More was committed while it was at work. */
  isWanted: boolean;
  /** False if a follow-up failed. */
  done: Promise<boolean>;
}

const SWEEP_EVERY_MS = 1000;
/** Until then a follow-up is left to the node that made it. */
const GRACE_MS = 2000;
const SWEEP_PAGE = 500;

/** Carries out follow-ups: at once on the node that committed them, and by a shared sweep for what a crash left. */
@Injectable()
export class Relay implements OnApplicationBootstrap {
  private readonly drains = new Map<string, Drain>();

  constructor(
    private readonly lanes: Lanes,
    private readonly errands: Errands,
    private readonly clock: Clock,
    private readonly commits: Commits,
    private readonly peers: Peers,
    private readonly metrics: Metrics,
    private readonly shutdown: Shutdown,
  ) {}

  onApplicationBootstrap(): void {
    this.commits.on('lanes', (partition, lanes) => void this.drain(partition, lanes));
    let hasNodeGone = false;
    const sweeping = new Routine('The sweep for follow-ups', SWEEP_EVERY_MS, this.shutdown, async () => {
      const ageMs = this.clock.isStopped || hasNodeGone ? 0 : GRACE_MS;
      hasNodeGone = false;
      // What that node committed last may be later than this one's estimate of the time.
      if (ageMs === 0 && !this.clock.isStopped) await this.clock.sync();
      await this.sweep(ageMs, false);
    });
    sweeping.runWithin(0);
    this.peers.on('change', (presence) => {
      if (presence !== 'gone') return;
      hasNodeGone = true;
      sweeping.runWithin(0);
    });
  }

  /** Resolves once these lanes are empty or held, or with false if one is held up by a failure. It never rejects. */
  async drain(partition: number, lanes: string[]): Promise<boolean> {
    return (await Promise.all(lanes.map((lane) => this.drainLane(partition, lane)))).every(Boolean);
  }

  /** Carries out follow-ups until there are none. False if some fail. */
  async settle(): Promise<boolean> {
    while (!this.shutdown.signal.aborted) {
      const { found, failed } = await this.sweep(0, true);
      if (found === 0 || failed) return !failed;
    }
    return false;
  }

  /** Unless it `joins`, it passes over other nodes' lanes, and those that this one is at work on, which may never run dry. */
  private async sweep(ageMs: number, joins: boolean): Promise<{ found: number; failed: boolean }> {
    const result = { found: 0, failed: false };
    for (let after = '0'; !this.shutdown.signal.aborted;) {
      const page = await this.lanes.waitingSince(this.clock.now() - ageMs, after, SWEEP_PAGE);
      const wanted = page.filter(({ partition, lane }) => joins || this.shouldTake(`${partition}/${lane}`));
      this.metrics.sweptFollowUps.inc(wanted.length);
      const all = Promise.all(wanted.map(({ partition, lane }) => this.drainLane(partition, lane)));
      if (joins || page.length === SWEEP_PAGE) result.failed ||= (await all).includes(false);
      result.found += page.length;
      after = page.at(-1)?.key ?? after;
      if (page.length < SWEEP_PAGE) break;
    }
    return result;
  }

  private shouldTake(name: string): boolean {
    return !this.drains.has(name) && this.peers.hasTurn(name);
  }

  private drainLane(partition: number, lane: string): Promise<boolean> {
    const name = `${partition}/${lane}`;
    const running = this.drains.get(name);
    if (running) return Object.assign(running, { isWanted: true }).done;
    const drain: Drain = { isWanted: false, done: Promise.resolve(true) };
    this.drains.set(name, drain);
    drain.done = this.work(partition, lane, drain).catch((error: unknown) => {
      this.drains.delete(name);
      this.metrics.failedFollowUps.inc();
      report('A follow-up failed, and will be tried again', error);
      return false;
    });
    this.shutdown.track(drain.done);
    return drain.done;
  }

  private async work(partition: number, lane: string, drain: Drain): Promise<boolean> {
    let done: string | undefined;
    for (;;) {
      drain.isWanted = false;
      const followUp = await this.lanes.next(partition, lane, done);
      if (this.shutdown.signal.aborted || (!followUp && !drain.isWanted)) break;
      const further = followUp && (await this.errands.carryOut(followUp));
      if (further === 'held') break;
      if (further) await this.drain(further.partition, further.lanes);
      done = followUp?.key;
    }
    this.drains.delete(`${partition}/${lane}`);
    return true;
  }
}
