import type { ActivateRequest, LeasedJob, OpenJob, Page, ResponseOf } from '@millrace/api';
import type { JobWait } from '@millrace/engine';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import type { Namespace } from '../access/namespace.ts';
import { Pause } from '../backup/pause.ts';
import { Database } from '../database/database.ts';
import { statement } from '../database/sql.ts';
import { ApiError, conflict, invalid, unknownKey } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { WaitSearch } from '../instances/wait-search.ts';
import { Limits, limitVariable } from '../limits.ts';
import { Roster } from '../queues/roster.ts';
import { encode } from '../storage/codec.ts';
import { isKey, splitKey } from '../storage/keys.ts';
import { groupBy } from '../support/collections.ts';
import { Routine } from '../support/routine.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Clock, toRfc3339 } from '../time/clock.ts';
import { readDuration, readWait } from '../time/durations.ts';
import { staleLease } from '../write-path/attempts.ts';
import { Commits } from '../write-path/commits.ts';
import { ENGINE, type JobAnswer } from '../write-path/orders.ts';
import { keyInPath, requestOf } from '../write-path/requests.ts';
import { Writer } from '../write-path/writer.ts';
import { bestJobs } from './best-jobs.ts';
import { jobView } from './job-view.ts';
import { Polls, type PollRequest } from './polls.ts';

const RENEW = statement<{ lease_until: Date }>(`
  UPDATE job SET lease_until = to_timestamp(($5::bigint + lease_ms) / 1000.0), checkpoint = coalesce($6, checkpoint)
  WHERE partition = $1 AND key = $2 AND namespace_id = $3 AND lease_token = $4 AND lease_until IS NOT NULL
    AND status <> 'interrupted'
  RETURNING lease_until`);

const WHAT_EXISTS = statement<{ status: string | null }>(`
  SELECT (SELECT status FROM job WHERE partition = $1 AND key = $4)
  FROM instance WHERE partition = $1 AND key = $2 AND namespace_id = $3`);

const GIVE_BACK = statement<{ key: string }>(`
  UPDATE job SET lease_token = NULL, lease_until = NULL
  WHERE partition = $1 AND key = ANY($2::bigint[]) AND lease_token = ANY($3::text[]) AND NOT tracked RETURNING key`);

/** The safety net for a hint from another node that was lost. */
const LOOK_AGAIN_MS = 2000;
const MAX_LEASE_MS = 100 * 365 * 86_400_000;

function stateOf({ status, interrupted }: JobWait, isLeased: boolean): OpenJob['state'] {
  if (interrupted) return 'interrupted';
  if (status === 'ready' || status === 'running') return isLeased ? 'leased' : 'available';
  return status;
}

@Injectable()
export class JobsService implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly pause: Pause,
    private readonly writer: Writer,
    private readonly polls: Polls,
    private readonly roster: Roster,
    private readonly waits: WaitSearch,
    private readonly clock: Clock,
    private readonly limits: Limits,
    private readonly commits: Commits,
    private readonly shutdown: Shutdown,
  ) {}

  onApplicationBootstrap(): void {
    new Routine('Looking for jobs', LOOK_AGAIN_MS, this.shutdown, async () => this.polls.lookAgain()).runWithin(
      LOOK_AGAIN_MS,
    );
  }

  async activate(call: Call<'activateJobs'>): Promise<LeasedJob[]> {
    const request = this.readPoll(call, call.body, false);
    return this.unlessHungUp(request, await this.poll(request));
  }

  /** The jobs that `next` asks for are looked for in the transaction that `complete` has put its results into. */
  async withNextJobs<Results>(
    call: Call<'completeJobs'>,
    complete: () => Promise<Results>,
  ): Promise<[Results, LeasedJob[]]> {
    const { namespace, body } = call;
    if (!body.next) return [await complete(), []];
    const request = this.readPoll(call, body.next, true);
    const answered = body.jobs.flatMap(({ key }) => (isKey(key) ? [splitKey(key)] : []));
    const partition = namespace.partitions.find((own) => own === answered[0]?.partition);
    const completing = complete();
    let polled: Promise<LeasedJob[]> | undefined;
    // The results must be answered whatever becomes of the poll.
    const poll = (): Promise<LeasedJob[]> => (polled ??= this.poll(request).catch(() => []));
    // Leases would run, with no worker to renew them, for as long as a result waits for its instance.
    const pollUnlessPutOff = (putOff: Set<unknown>): void => {
      // The best jobs may lie in another partition, so the poll waits until the results are committed.
      if (namespace.partitions.length > 1) return;
      if (!answered.some(({ instanceKey }) => putOff.has(instanceKey))) void poll();
    };
    if (partition !== undefined) {
      // A node that cannot take results hands out no more work.
      await this.writer.beforeHandOut(partition, pollUnlessPutOff).catch(() => void (polled ??= Promise.resolve([])));
    }
    const results = await completing;
    return [results, await this.unlessHungUp(request, await poll())];
  }

  answer(call: Call<'completeJob' | 'failJob' | 'throwFromJob'>, answer: JobAnswer): Promise<Record<string, never>> {
    keyInPath(call, 'job');
    return this.writer.submit(
      requestOf(call, { kind: 'answer', jobKey: call.id, leaseToken: call.body.leaseToken, answer }),
    );
  }

  heartbeat(call: Call<'heartbeatJob'>): Promise<ResponseOf<'heartbeatJob'>> {
    const { namespace, id, body } = call;
    const { partition, instanceKey } = keyInPath(call, 'job');
    const checkpoint = body.checkpoint === undefined ? null : encode('value', body.checkpoint);
    if (checkpoint && checkpoint.length > this.limits.checkpointBytes) {
      const limit = `${this.limits.checkpointBytes} bytes (${limitVariable('checkpointBytes')})`;
      throw new ApiError(
        413,
        'CHECKPOINT_TOO_LARGE',
        `The checkpoint is past the limit of ${limit}. Keep only a position in it.`,
      );
    }
    return this.database.transaction(async (sql) => {
      sql.partition = partition;
      const [renewed] = await sql.run(
        RENEW,
        partition,
        id,
        namespace.id,
        body.leaseToken,
        await this.clock.read(sql),
        checkpoint,
      );
      if (renewed) return { leaseUntil: renewed.lease_until.toISOString() };
      const [known] = await sql.run(WHAT_EXISTS, partition, instanceKey, namespace.id, id);
      if (!known) throw unknownKey('job');
      if (known.status === 'interrupted') {
        throw conflict(
          'JOB_CANCELED',
          'The step was interrupted. Stop, and answer with how far you got: compensation waits for that.',
        );
      }
      if (known.status) throw staleLease();
      throw conflict(
        'JOB_GONE',
        'The job is no longer open: it has ended, or its step was interrupted. Stop working on it.',
      );
    });
  }

  search({ namespace, body }: Call<'searchJobs'>): Promise<Page<OpenJob>> {
    type LeaseColumns = { lease_until: Date | null; worker: string | null };
    return this.waits.find<'job', OpenJob, LeaseColumns>(
      'job',
      namespace,
      body,
      ({ executionId, state, wait, row }) => ({
        ...jobView(executionId, state, wait),
        state: stateOf(wait, row.lease_until !== null),
        worker: row.lease_until && row.worker,
        createdAt: toRfc3339(wait.since),
      }),
    );
  }

  private readPoll(
    { namespace, hangUp }: Pick<Call<'activateJobs'>, 'namespace' | 'hangUp'>,
    { types, worker, buildId, max = 1, lease, wait, taskQueue = 'default', fetchVariables }: ActivateRequest,
    isRefill: boolean,
  ): PollRequest {
    const now = this.clock.now();
    const leaseMs = lease === undefined ? this.limits.defaultLeaseMs : readDuration('lease', lease, now);
    if (leaseMs < 1 || leaseMs > MAX_LEASE_MS) {
      throw invalid(
        'INVALID_REQUEST',
        'lease: it must be from 1ms to 100 years. Give the time between two heartbeats, tripled.',
      );
    }
    const waitMs = readWait(wait, now, this.limits);
    return {
      namespace,
      taskQueue,
      types,
      fetchVariables,
      worker,
      buildId,
      max,
      leaseMs,
      waitMs,
      isRefill,
      hangUp: hangUp(),
    };
  }

  private poll(request: PollRequest): Promise<LeasedJob[]> {
    const { namespace, worker: name, buildId, taskQueue, types } = request;
    const poller = { namespaceId: namespace.id, name, buildId, taskQueue, types };
    return this.roster.during(poller, () => (this.pause.isOn ? this.pollAfterPause(request) : this.pollNow(request)));
  }

  private pollNow(request: PollRequest): Promise<LeasedJob[]> {
    return request.namespace.partitions.length === 1 ? this.polls.wait(request) : this.pollAcrossPartitions(request);
  }

  private async pollAcrossPartitions(request: PollRequest): Promise<LeasedJob[]> {
    // If one partition is away, the others still have work. If all are, the poll itself says so.
    const best = await this.database.transaction((sql) => bestJobs(sql, request)).catch(() => []);
    return this.polls.wait(request, best);
  }

  private async pollAfterPause(request: PollRequest): Promise<LeasedJob[]> {
    const waitMs = await this.pause.outlast(request.waitMs, request.hangUp);
    return waitMs === undefined ? [] : this.pollNow({ ...request, waitMs });
  }

  /** The last step before the answer. */
  private async unlessHungUp({ namespace, hangUp }: PollRequest, jobs: LeasedJob[]): Promise<LeasedJob[]> {
    if (!hangUp.aborted) return jobs;
    await this.giveBack(namespace, jobs);
    return [];
  }

  /** No answer can reach the worker any more, so these attempts are not counted. */
  private async giveBack(namespace: Namespace, jobs: LeasedJob[]): Promise<void> {
    if (jobs.length === 0) return;
    const returned = new Set<string>();
    for (const [partition, some] of groupBy(jobs, ({ key }) => splitKey(key).partition)) {
      const [keys, tokens] = [some.map(({ key }) => key), some.map(({ leaseToken }) => leaseToken)];
      const untracked = await this.database.transaction((sql) => sql.run(GIVE_BACK, partition, keys, tokens));
      for (const { key } of untracked) returned.add(key);
    }
    const orders = jobs.flatMap(({ key: jobKey, leaseToken }) =>
      returned.has(jobKey) ? [] : [{ kind: 'answer', jobKey, leaseToken, answer: { type: 'ReturnJob' } } as const],
    );
    await Promise.all(orders.map((order) => this.writer.attempt({ namespace, by: ENGINE, order })));
    for (const eased of namespace.partitions) this.commits.emit('room', eased);
  }
}
