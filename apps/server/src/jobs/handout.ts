import { randomBytes } from 'node:crypto';
import type { LeasedJob } from '@millrace/api';
import type { Attempt } from '@millrace/engine';
import { binaryArray } from '../database/arrays.ts';
import { statement, type Sql } from '../database/sql.ts';
import type { InstanceStore } from '../instances/instance-store.ts';
import { SET_ASIDE_MARK } from '../queues/rules.ts';
import type { Clock } from '../time/clock.ts';
import type { Batch } from '../write-path/batch.ts';
import type { JobKind } from '../write-path/commits.ts';
import { Claim } from './claims.ts';
import type { NewJobs, Terms } from './new-jobs.ts';
import { offersOf, type Offer } from './offers.ts';
import type { Poll, PollGroup, Polls } from './polls.ts';

interface Look {
  group: PollGroup;
  /** Those that were waiting when it began. */
  polls: Poll[];
  /** No job is left for them. */
  sawAll: boolean;
  /** When a rate that holds jobs back has room again. */
  easesAt: number;
}

/** A heartbeat time-out is a shorter lease. `NewJobs.lease` does the same to a row that is not written yet. */
const LEASE = statement(`
  UPDATE job SET lease_token = $3::text || key::text, worker = $4, leased_attempt = attempt, lease_ms = least($6, heartbeat_ms),
    leased_at = to_timestamp($5::bigint / 1000.0), lease_until = to_timestamp(($5::bigint + least($6, heartbeat_ms)) / 1000.0)
  WHERE partition = $1 AND key = ANY($2::bigint[])`);

const MAX_JOBS_PER_LOOK = 1000;
/** A job whose instance cannot be read is leased to no one, so that it does not block the jobs behind it. */
const SET_ASIDE = { worker: 'none: the instance could not be read', leaseMs: 60_000 };

const refillsFirst = (one: Poll, other: Poll): number => Number(other.isRefill) - Number(one.isRefill);

const newSecret = (): string => `${randomBytes(12).toString('base64url')}.`;

/** Leases jobs to the waiting polls in a batch's transaction, so a worker gets a job in the commit that creates it. */
export class Handout {
  firstExpiry = Infinity;
  /** It locked jobs that it did not hand out, so another node may have passed them over. */
  hasLeftovers = false;
  private readonly given = new Map<Poll, LeasedJob[]>();
  private readonly expiries = new Map<Poll, number>();
  private readonly looks: Look[] = [];
  private readonly began: number;
  private lookedAt = 0;
  private sql: Sql | undefined;

  constructor(
    private readonly partition: number,
    private readonly polls: Polls,
    private readonly store: InstanceStore,
    private readonly clock: Clock,
    private readonly newJobs: NewJobs,
  ) {
    this.began = polls.looks;
  }

  /** Those of the jobs that it has handed out. Their next commands are likely to come here, and soon. */
  get instanceKeys(): Set<string> {
    return new Set([...this.given.values()].flatMap((jobs) => jobs.map(({ executionId }) => executionId)));
  }

  async prepare(sql: Sql, batch: Batch, offered: JobKind[]): Promise<void> {
    this.sql = sql;
    const due = this.polls.takeDue(this.partition, offered);
    this.lookedAt = this.polls.looks;
    for (const group of due) {
      const polls = [...group.polls].filter(({ haul }) => haul.roomFor(this.partition) > 0).sort(refillsFirst);
      if (polls.length > 0) this.looks.push({ group, polls, sawAll: false, easesAt: Infinity });
    }
    for (const look of this.looks) await this.serve(sql, batch, look);
    await this.newJobs.write(sql);
  }

  /** After the commit. */
  deliver(): void {
    for (const [poll, jobs] of this.given) this.polls.settle(poll, this.partition, this.isTooLateFor(poll) ? [] : jobs);
    for (const { group, polls, sawAll, easesAt } of this.looks) {
      if (!this.clock.isStopped) this.polls.markDueIn(group, easesAt - this.clock.now());
      if (!sawAll) this.polls.markDue(group, this.partition);
      else for (const poll of polls) if (poll.haul.unseen.delete(this.partition)) this.polls.review(poll);
    }
    this.polls.lookAgainAfter(this.partition, this.began, this.lookedAt);
  }

  /** If the commit went through after all, the leases run out. */
  abandon(): void {
    for (const poll of this.given.keys()) this.polls.settle(poll, this.partition, []);
    for (const { group } of this.looks) group.due.add(this.partition);
  }

  /** While the commit was in doubt, the lease ran out, so another node may have acted on the attempt's end. */
  private isTooLateFor(poll: Poll): boolean {
    return this.sql?.wasSettled === true && (this.expiries.get(poll) ?? 0) <= this.clock.now();
  }

  private async serve(sql: Sql, batch: Batch, look: Look): Promise<void> {
    const { name, namespace, fetchVariables } = look.group;
    const demand = look.polls.reduce((sum, { haul }) => sum + haul.roomFor(this.partition), 0);
    if (demand === 0) return;
    const limit = Math.min(demand, MAX_JOBS_PER_LOOK);
    const claim = await Claim.make(sql, this.clock, this.partition, look.group, limit, this.newJobs);
    const { candidates } = claim;
    const now = this.clock.now();
    const { offers, unreadable } = await offersOf(
      { sql, set: batch.set, store: this.store },
      candidates,
      fetchVariables,
    );
    const shares = this.share(look, offers);

    const tracked = new Set(candidates.flatMap(({ key, tracked: is }) => (is ? [key] : [])));
    const attempts = new Map<string, Attempt>();
    for (const [{ worker }, some] of shares) {
      for (const { key, attempt } of some) if (tracked.has(key)) attempts.set(key, { attempt, worker, leasedAt: now });
    }
    // A hand-out that is a command may change the other jobs of its instance.
    if (attempts.size > 0) await this.newJobs.write(sql);
    const { running, failed } = await batch.recordHandOuts(namespace.id, attempts);
    for (const key of running) tracked.delete(key);

    const leases = [...shares].map(([poll, some]) =>
      this.give(
        sql,
        now,
        poll,
        some.filter(({ key }) => !tracked.has(key)),
      ),
    );
    const [handedOut] = await Promise.all([
      Promise.all(leases).then((lists) => lists.flat()),
      this.lease(sql, now, [...unreadable, ...failed], { ...SET_ASIDE, secret: SET_ASIDE_MARK + newSecret() }),
    ]);
    look.easesAt = await claim.settle(sql, this.clock.now(), handedOut);
    look.sawAll = !claim.wasHindered && candidates.length < limit && handedOut.length === candidates.length;
    this.polls.backlogs.note(this.partition, name, candidates.length === limit);
    this.hasLeftovers ||= claim.wasHindered || (candidates.length > 0 && !look.sawAll);
  }

  /** Gives the polls what they want, the longest waiting first, and reserves them. */
  private share({ group, polls }: Look, offers: Offer[]): Map<Poll, Offer[]> {
    const shares = new Map<Poll, Offer[]>();
    for (const poll of polls) {
      if (offers.length === 0) break;
      const some = group.polls.has(poll) ? offers.splice(0, poll.haul.roomFor(this.partition)) : [];
      if (some.length === 0) continue;
      poll.haul.reserve(this.partition, some.length);
      this.given.set(poll, []);
      shares.set(poll, some);
    }
    return shares;
  }

  private async give(sql: Sql, now: number, poll: Poll, offers: Offer[]): Promise<LeasedJob[]> {
    const secret = newSecret();
    const jobs = offers.map((offer) => Object.assign(offer, { leaseToken: secret + offer.key }));
    const keys = jobs.map(({ key }) => key);
    this.given.set(poll, jobs);
    const firstBeat = Math.min(...jobs.map(({ heartbeatMs = Infinity }) => now + heartbeatMs));
    this.firstExpiry = Math.min(this.firstExpiry, firstBeat);
    this.expiries.set(poll, Math.min(firstBeat, now + poll.leaseMs));
    await this.lease(sql, now, keys, { secret, worker: poll.worker, leaseMs: poll.leaseMs });
    return jobs;
  }

  private async lease(sql: Sql, now: number, keys: string[], terms: Terms): Promise<void> {
    if (keys.length === 0) return;
    this.firstExpiry = Math.min(this.firstExpiry, now + terms.leaseMs);
    const stored = keys.filter((key) => !this.newJobs.lease(key, now, terms));
    await sql.writeFor(
      stored,
      LEASE,
      this.partition,
      binaryArray('bigint', stored),
      terms.secret,
      terms.worker,
      now,
      terms.leaseMs,
    );
  }
}
