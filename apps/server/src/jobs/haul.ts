import type { LeasedJob } from '@millrace/api';
import { splitKey } from '../storage/keys.ts';
import { groupBy } from '../support/collections.ts';

/** The longest that a poll waits for one partition while another could answer it. */
const PATIENCE_MS = 1000;
/** Leases run meanwhile, so it is never more than this share of the shortest. */
const SHARE_OF_LEASE = 0.25;

/**
 * What one poll has got so far. A new poll first takes from the partitions that have the best jobs, as many as each has
 * of those, and then from the rest. One that has had to wait takes from those that it is woken for.
 */
export class Haul {
  /** The partitions that have not been looked in since the poll came, or was woken. Even a poll that does not wait sees them all. */
  readonly unseen: Set<number>;
  private taken: LeasedJob[] = [];
  /** By `performance.now()`. */
  private firstTakenAt = Infinity;
  /** How many jobs the transaction of each partition is leasing to it. */
  private readonly reserved = new Map<number, number>();
  /** The keys of the best jobs in each partition, until it looks further. */
  private preferred: Map<number, string[]>;

  /** `best` has the keys of the jobs that it should get, best first. */
  constructor(
    private readonly wish: { max: number; leaseMs: number },
    private readonly partitions: number[],
    private readonly best: string[] = [],
  ) {
    this.unseen = new Set(partitions);
    this.preferred = groupBy(best, (key) => splitKey(key).partition);
  }

  get size(): number {
    return this.taken.length;
  }

  /** Best first. */
  get jobs(): LeasedJob[] {
    if (this.best.length === 0) return this.taken;
    const places = new Map(this.best.map((key, place) => [key, place]));
    const placeOf = ({ key }: LeasedJob): number => places.get(key) ?? places.size;
    return this.taken.toSorted((one, other) => placeOf(one) - placeOf(other));
  }

  get isReserved(): boolean {
    return this.reserved.size > 0;
  }

  get isComplete(): boolean {
    return this.size > 0 && (this.size === this.wish.max || this.unseen.size === 0);
  }

  get isChoosy(): boolean {
    return this.preferred.size > 0;
  }

  get hasSeenPreferred(): boolean {
    return this.isChoosy && ![...this.preferred.keys()].some((partition) => this.unseen.has(partition));
  }

  /** The partition that looks first fills a small poll, so each is first as often as any other. */
  get whereToLook(): number[] {
    if (this.isChoosy) return [...this.preferred.keys()];
    const first = Math.floor(Math.random() * this.partitions.length);
    return [...this.partitions.slice(first), ...this.partitions.slice(0, first)];
  }

  takeAny(): void {
    this.preferred = new Map();
  }

  roomFor(partition: number): number {
    const most = this.isChoosy ? (this.preferred.get(partition)?.length ?? 0) : this.wish.max;
    if (this.size === 0 && !this.isReserved) return most;
    if (!this.unseen.has(partition) || this.reserved.has(partition)) return 0;
    const promised = [...this.reserved.values()].reduce((sum, count) => sum + count, this.size);
    return Math.min(most, this.wish.max - promised);
  }

  reserve(partition: number, count: number): void {
    this.reserved.set(partition, count);
  }

  /** Ends a reservation, with the jobs that were committed. True if they are fewer, so that there is room again. */
  settle(partition: number, jobs: LeasedJob[]): boolean {
    const isShort = jobs.length < (this.reserved.get(partition) ?? 0);
    this.reserved.delete(partition);
    this.dropExpired();
    if (jobs.length === 0) return isShort;
    if (this.size === 0) this.firstTakenAt = performance.now();
    this.taken.push(...jobs);
    this.unseen.delete(partition);
    return isShort;
  }

  get patienceMs(): number {
    return Math.min(PATIENCE_MS, ...this.taken.map((job) => this.leaseOf(job) * SHARE_OF_LEASE));
  }

  private leaseOf({ heartbeatMs = Infinity }: LeasedJob): number {
    return Math.min(this.wish.leaseMs, heartbeatMs);
  }

  /** A poll must wait for a commit that is leasing to it, however long that takes. Others may have its jobs by then. */
  private dropExpired(): void {
    const heldMs = performance.now() - this.firstTakenAt;
    if (heldMs > PATIENCE_MS) this.taken = this.taken.filter((job) => this.leaseOf(job) > heldMs);
  }
}
