import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Peers } from '../cluster/peers.ts';
import { isUnavailable } from '../database/errors.ts';
import { Metrics } from '../operations/metrics.ts';
import { atMost } from '../support/at-most.ts';
import { groupBy } from '../support/collections.ts';
import { report } from '../support/report.ts';
import { Routine } from '../support/routine.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Clock } from '../time/clock.ts';
import { Commits } from '../write-path/commits.ts';
import { Alarms, type Alarm } from './alarms.ts';

/** How often a node looks for what other nodes have armed, and how far ahead. */
export const LOOK_MS = 1000;
const ALARMS_PER_ROUND = 1000;
/** A round waits this long for a slow namespace. Then the others go on without it. */
const PATIENCE_MS = 100;
const MAX_RINGING = 5000;
const SET_ASIDE_MS = 10_000;

/** Rings this node's alarms when they fall due. It holds in memory only the timers that its last round saw coming. */
@Injectable()
export class Scheduler implements OnApplicationBootstrap {
  private readonly routine: Routine;
  /** Alarms that had no effect. If one is still there, it is passed over for a while, so that it holds up no other. */
  private setAside: (Alarm & { until: number })[] = [];
  /** The alarms of each namespace that have been rung, and await their commit. */
  private readonly ringing = new Map<Alarm[], Promise<void>>();
  private lastRound: Promise<unknown> = Promise.resolve();
  private isPaused = false;
  /** The keys of the timers that fell due since the last round began to read. */
  private rungMeanwhile = new Set<string>();
  private nextRinging: NodeJS.Timeout | undefined;

  constructor(
    private readonly alarms: Alarms,
    private readonly clock: Clock,
    private readonly commits: Commits,
    private readonly peers: Peers,
    private readonly metrics: Metrics,
    private readonly shutdown: Shutdown,
  ) {
    this.routine = new Routine(
      'Firing timers',
      LOOK_MS,
      shutdown,
      async () => this.isPaused || (this.lastRound = this.round()),
    );
  }

  onApplicationBootstrap(): void {
    this.commits.on('due', (at) => this.wakeAt(at));
    this.peers.on('change', () => this.routine.runWithin(0));
    this.routine.runWithin(0);
  }

  wakeAt(time: number): void {
    const delayMs = time - this.clock.now();
    if (delayMs <= 0 || !this.clock.isStopped) this.routine.runWithin(delayMs);
  }

  /** Leaves all ringing to `work`, which can then tell when nothing more will happen. */
  async paused(work: () => Promise<void>): Promise<void> {
    this.isPaused = true;
    await this.lastRound.catch(() => undefined);
    await Promise.all(this.ringing.values());
    await work().finally(() => {
      this.isPaused = false;
      this.routine.runWithin(0);
    });
  }

  /** The earliest alarms that are due by `time`. */
  upcoming(time: number, limit = ALARMS_PER_ROUND, except: Alarm[] = []): Promise<Alarm[]> {
    this.setAside = this.setAside.filter(({ until }) => until > performance.now());
    return this.alarms.until(time, limit, [...this.setAside, ...except]);
  }

  async ringAll(due: Alarm[]): Promise<void> {
    const reached = this.clock.reached();
    const tookEffect = await Promise.all(due.map((alarm) => this.ring(alarm)));
    const futile = due.filter((_, index) => !tookEffect[index]);
    this.metrics.alarms.inc(due.length);
    this.metrics.futileAlarms.inc(futile.length);
    // One that was due only by this node's estimate may have been rung too soon. The next round knows better.
    const idle = futile.filter(({ dueAt }) => dueAt <= reached);
    if (idle.length === 0) return;
    // Most were rung by another node, or were cancelled meanwhile, and are gone by now.
    const remaining = await this.upcoming(Math.max(...idle.map(({ dueAt }) => dueAt)));
    const nameOf = ({ kind, key, dueAt }: Alarm): string => `${kind} ${key} ${dueAt}`;
    const stuck = new Set(idle.map(nameOf));
    const until = performance.now() + SET_ASIDE_MS;
    for (const alarm of remaining) if (stuck.has(nameOf(alarm))) this.setAside.push({ ...alarm, until });
  }

  private async ring(alarm: Alarm): Promise<boolean> {
    try {
      return await this.alarms.ring(alarm);
    } catch (error) {
      if (isUnavailable(error)) throw error;
      report(`The ${alarm.kind} alarm ${alarm.key} failed, and will be tried again`, error);
      return false;
    }
  }

  private ringInBackground(due: Alarm[]): Promise<void> {
    const rung = this.ringAll(due)
      .then(() => this.routine.runWithin(0))
      .catch((error: unknown) => report('Firing timers failed, and will be tried again', error))
      .finally(() => this.ringing.delete(due));
    this.ringing.set(due, rung);
    this.shutdown.track(rung);
    return rung;
  }

  private ringByNamespace(due: Alarm[]): Promise<void>[] {
    return [...groupBy(due, ({ namespaceId }) => namespaceId).values()].map((some) => this.ringInBackground(some));
  }

  /** Spares them the wait for another round. One that has been cancelled or moved by then is refused. */
  private ringWhenDue(coming: Alarm[]): void {
    clearTimeout(this.nextRinging);
    if (!coming[0] || this.clock.isStopped) return;
    const ring = (): void => {
      if (this.shutdown.signal.aborted) return;
      const due = coming.filter(({ dueAt }) => dueAt <= this.clock.now());
      for (const { key } of due) this.rungMeanwhile.add(key);
      void Promise.all(this.ringByNamespace(due));
      this.ringWhenDue(coming.slice(due.length));
    };
    this.nextRinging = setTimeout(ring, coming[0].dueAt - this.clock.now()).unref();
  }

  private async round(): Promise<void> {
    const inHand = [...this.ringing.keys()].flat();
    if (inHand.length >= MAX_RINGING) return;
    const rungMeanwhile = (this.rungMeanwhile = new Set());
    const found = await this.upcoming(this.clock.now() + LOOK_MS, ALARMS_PER_ROUND, inHand);
    this.peers.noteWork();
    const upcoming = found.filter(({ key }) => !rungMeanwhile.has(key));
    const now = this.clock.now();
    const due = upcoming.filter(({ dueAt }) => dueAt <= now);
    const rung = this.ringByNamespace(due);
    this.ringWhenDue(upcoming.slice(due.length).filter(({ kind }) => kind === 'timer'));
    await atMost(PATIENCE_MS, Promise.all(rung));
    const next = upcoming[due.length];
    if (next || due.length > 0) this.wakeAt(next?.dueAt ?? now);
  }
}
