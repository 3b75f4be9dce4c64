import { randomBytes } from 'node:crypto';
import type { Json, LeasedJob, Variables } from '@millrace/api';
import { findWait } from '@millrace/engine';
import { binaryArray } from '../database/arrays.ts';
import { statement, type Sql } from '../database/sql.ts';
import { MAX_PAGE_BYTES } from '../http/paging.ts';
import type { InstanceCopy } from '../instances/instance-copy.ts';
import type { InstanceStore } from '../instances/instance-store.ts';
import { decode } from '../storage/codec.ts';
import { splitKey } from '../storage/keys.ts';
import { distinct, must } from '../support/collections.ts';
import { report } from '../support/report.ts';
import { toRfc3339 } from '../time/clock.ts';
import type { JobKind } from '../write-path/commits.ts';
import { jobView, type JobView } from './job-view.ts';
import type { Poll, PollGroup, Polls } from './polls.ts';

interface Candidate {
  key: string;
  checkpoint: Buffer | null;
}

interface Offer extends JobView {
  checkpoint: Json;
}

interface Look {
  group: PollGroup;
  /** Those that were waiting when it began. */
  polls: Poll[];
  /** No job is left for them. */
  sawAll: boolean;
}

/** Each type is read on its own, because only then does the index give the oldest jobs without a sort of them all. */
const CLAIM = statement<Candidate>(`
  SELECT job.key, job.checkpoint FROM unnest($4::text[]) wanted (type), LATERAL (
    SELECT key, checkpoint, created_at FROM job
    WHERE partition = $1 AND namespace_id = $2 AND task_queue = $3 AND type = wanted.type
      AND status = 'ready' AND lease_until IS NULL
    ORDER BY created_at, key LIMIT $5 FOR UPDATE SKIP LOCKED
  ) job ORDER BY job.created_at, job.key LIMIT $5`);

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
  ) {}

  /** `copies` holds the instances that the batch has at hand, and gains those that are loaded here. */
  async prepare(sql: Sql, now: number, offered: JobKind[], copies: Map<string, InstanceCopy>): Promise<void> {
    for (const group of this.polls.takeDue(this.partition, offered)) {
      this.looks.push({ group, polls: [...group.polls], sawAll: false });
    }
    for (const look of this.looks) {
      const { namespace, taskQueue, types } = look.group;
      const demand = look.polls.reduce((sum, { max }) => sum + max, 0);
      const limit = Math.min(demand, MAX_JOBS_PER_LOOK);
      const candidates = await sql.run(CLAIM, this.partition, namespace.id, taskQueue, types, limit);
      const offers = await this.offersOf(sql, now, look.group, candidates, copies);
      const shared = await this.share(sql, now, look, offers);
      look.sawAll = candidates.length < limit && shared === candidates.length;
      this.hasLeftovers ||= candidates.length > 0 && !look.sawAll;
    }
  }

  /** After the commit. */
  deliver(): void {
    for (const [poll, jobs] of this.given) poll.end(jobs);
    for (const { group, polls, sawAll } of this.looks) {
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
        await this.lease(sql, now, [key], newSecret(), SET_ASIDE);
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
