import { randomBytes } from 'node:crypto';
import type { Json, LeasedJob, Variables } from '@millrace/api';
import { findWait } from '@millrace/engine';
import { binaryArray } from '../database/arrays.ts';
import { statement, type Sql } from '../database/sql.ts';
import { MAX_PAGE_BYTES } from '../http/paging.ts';
import type { InstanceCopy } from '../instances/instance-copy.ts';
import type { InstanceStore } from '../instances/instance-store.ts';
import { SET_ASIDE_MARK } from '../queues/rules.ts';
import { decode } from '../storage/codec.ts';
import { splitKey } from '../storage/keys.ts';
import { distinct, must } from '../support/collections.ts';
import { report } from '../support/report.ts';
import { toRfc3339, type Clock } from '../time/clock.ts';
import type { JobKind } from '../write-path/commits.ts';
import { Claim, type Candidate } from './claims.ts';
import { jobView, type JobView } from './job-view.ts';
import type { Poll, PollGroup, Polls } from './polls.ts';

interface Offer extends JobView {
  checkpoint: Json;
}

interface Look {
  group: PollGroup;
  /** Those that were waiting when it began. */
  polls: Poll[];
  /** No job is left for them. */
  sawAll: boolean;
  /** When a rate that holds jobs back has room again. */
  easesAt: number;
}

const LEASE = statement(`
  UPDATE job SET lease_token = $3::text || key, worker = $4, leased_at = $5, lease_until = $6, lease_ms = $7,
    leased_attempt = attempt
  WHERE partition = $1 AND key = ANY($2::bigint[])`);

const MAX_JOBS_PER_LOOK = 1000;
/** A job whose instance cannot be read is leased to no one, so that it does not block the jobs behind it. */
const SET_ASIDE = { worker: 'none: the instance could not be read', leaseMs: 60_000 };

const only = (names: string[], variables: Variables): Variables =>
  Object.fromEntries(Object.entries(variables).filter(([name]) => names.includes(name)));

const newSecret = (): string => `${randomBytes(12).toString('base64url')}.`;

/** Leases jobs to the waiting polls in a batch's transaction, so a worker gets a job in the commit that creates it. */
export class Handout {
  firstExpiry = Infinity;
  /** It locked jobs that it did not hand out, so another node may have passed them over. */
  hasLeftovers = false;
  private readonly given = new Map<Poll, LeasedJob[]>();
  private readonly looks: Look[] = [];

  constructor(
    private readonly partition: number,
    private readonly polls: Polls,
    private readonly store: InstanceStore,
    private readonly clock: Clock,
  ) {}

  /** `copies` holds the instances that the batch has at hand, and gains those that are loaded here. */
  async prepare(sql: Sql, offered: JobKind[], copies: Map<string, InstanceCopy>): Promise<void> {
    for (const group of this.polls.takeDue(this.partition, offered)) {
      this.looks.push({ group, polls: [...group.polls], sawAll: false, easesAt: Infinity });
    }
    for (const look of this.looks) {
      const demand = look.polls.reduce((sum, { max }) => sum + max, 0);
      const limit = Math.min(demand, MAX_JOBS_PER_LOOK);
      const claim = await Claim.make(sql, this.clock, this.partition, look.group, limit);
      const { candidates } = claim;
      const now = this.clock.now();
      const offers = await this.offersOf(sql, now, look.group, candidates, copies);
      const shared = await this.share(sql, now, look, offers);
      look.easesAt = await claim.settle(sql, this.clock.now(), offers.slice(0, shared));
      look.sawAll = candidates.length < limit && shared === candidates.length;
      this.hasLeftovers ||= candidates.length > 0 && !look.sawAll;
    }
  }

  /** After the commit. */
  deliver(): void {
    for (const [poll, jobs] of this.given) poll.end(jobs);
    for (const { group, polls, sawAll, easesAt } of this.looks) {
      if (!this.clock.isStopped) this.polls.markDueIn(group, easesAt - this.clock.now());
      if (!sawAll) this.polls.markDue(group, this.partition);
      else for (const poll of polls) if (poll.unseen.delete(this.partition)) this.polls.review(poll);
    }
  }

  /** If the commit went through after all, the leases run out. */
  abandon(): void {
    for (const poll of this.given.keys()) this.polls.review(Object.assign(poll, { isReserved: false }));
    for (const { group } of this.looks) group.due.add(this.partition);
  }

  /** Stops early once the variables would fill a page. */
  private async offersOf(
    sql: Sql,
    now: number,
    { fetchVariables }: PollGroup,
    candidates: Candidate[],
    copies: Map<string, InstanceCopy>,
  ): Promise<Offer[]> {
    const lacking = distinct(candidates.map(({ key }) => splitKey(key).instanceKey)).filter((key) => !copies.has(key));
    for (const [key, copy] of await this.store.take(sql, this.partition, lacking)) copies.set(key, copy);

    const offers: Offer[] = [];
    let bytes = 0;
    for (const { key, checkpoint } of candidates) {
      if (bytes > MAX_PAGE_BYTES) break;
      const { instanceKey, serial } = splitKey(key);
      try {
        const job = await this.store.view(sql, must(copies.get(instanceKey), `instance ${instanceKey}`), (state) => {
          const view = jobView(instanceKey, state, must(findWait(state, 'job', serial), `job ${key} in its instance`));
          if (fetchVariables) view.variables = only(fetchVariables, view.variables);
          // Measuring is worth its cost only where the instance holds much.
          bytes += state.variableBytes < 16_384 ? state.variableBytes : JSON.stringify(view.variables).length;
          return view;
        });
        offers.push({ ...job, checkpoint: checkpoint && decode<Json>('value', checkpoint) });
      } catch (error) {
        if (sql.hasFailed) throw error;
        report(`Job ${key} cannot be handed out. Run \`millrace verify\``, error);
        await this.lease(sql, now, [key], SET_ASIDE_MARK + newSecret(), SET_ASIDE);
      }
    }
    return offers;
  }

  /** Gives the polls what they want, the longest waiting first. It answers how many jobs that was. */
  private async share(sql: Sql, now: number, { group, polls }: Look, offers: Offer[]): Promise<number> {
    const leases: Promise<void>[] = [];
    let shared = 0;
    for (const poll of polls) {
      if (shared === offers.length) break;
      if (poll.isReserved || !group.polls.has(poll)) continue;
      const secret = newSecret();
      const jobs = offers
        .slice(shared, shared + poll.max)
        .map((offer) => ({ ...offer, leaseToken: secret + offer.key }));
      const keys = jobs.map(({ key }) => key);
      shared += jobs.length;
      poll.isReserved = true;
      this.given.set(poll, jobs);
      leases.push(this.lease(sql, now, keys, secret, poll));
    }
    await Promise.all(leases);
    return shared;
  }

  private async lease(sql: Sql, now: number, keys: string[], secret: string, terms: typeof SET_ASIDE): Promise<void> {
    const until = now + terms.leaseMs;
    this.firstExpiry = Math.min(this.firstExpiry, until);
    const times = [toRfc3339(now), toRfc3339(until), terms.leaseMs];
    await sql.run(LEASE, this.partition, binaryArray('bigint', keys), secret, terms.worker, ...times);
  }
}
