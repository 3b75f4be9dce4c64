import type { JobWait } from '@millrace/engine';
import type { Sql } from '../database/sql.ts';
import { Insert, type Columns, type RowOf } from '../database/table.ts';
import { WAIT_TABLES } from '../instances/derived-rows.ts';
import { compareKeys } from '../storage/keys.ts';
import { must } from '../support/collections.ts';
import type { JobKind } from '../write-path/commits.ts';
import type { Candidate } from './claims.ts';
import type { PollGroup } from './polls.ts';

export interface Terms {
  /** The token of a job is this and its key. */
  secret: string;
  worker: string;
  leaseMs: number;
}

interface NewJob extends Candidate, JobKind {
  wait: JobWait;
  row: RowOf<Columns>;
  isLeased: boolean;
}

const JOBS = must(
  WAIT_TABLES.find(({ kind }) => kind === 'job'),
  'table of jobs',
);

const INSERT = new Insert<Columns>('job', {
  ...JOBS.columns,
  lease_token: 'text',
  worker: 'text',
  leased_attempt: 'integer',
  lease_ms: 'bigint',
  leased_at: 'timestamptz',
  lease_until: 'timestamptz',
});

/** Holds back the rows of jobs that a batch has made, so that one which goes to a worker at once is written only once. */
export class NewJobs {
  private readonly unwritten = new Map<string, NewJob>();

  constructor(private readonly partition: number) {}

  add(key: string, { namespaceId, taskQueue, type }: JobKind, wait: JobWait, row: RowOf<Columns>): void {
    const priority = wait.priority ?? 0;
    this.unwritten.set(key, {
      key,
      checkpoint: null,
      tracked: false,
      priority,
      namespaceId,
      taskQueue,
      type,
      wait,
      row,
      isLeased: false,
    });
  }

  /** Puts those that the group asks for among the stored ones, which are older. The best go first. */
  among(stored: Candidate[], { namespace, taskQueue, types }: PollGroup): Candidate[] {
    const wanted = [...this.unwritten.values()]
      .filter(
        (job) =>
          !job.isLeased && job.namespaceId === namespace.id && job.taskQueue === taskQueue && types.includes(job.type),
      )
      .sort((one, other) => compareKeys(one.key, other.key));
    return stored.concat(wanted).sort((one, other) => other.priority - one.priority);
  }

  /** False if the job's row has been written. */
  lease(key: string, now: number, { secret, worker, leaseMs }: Terms): boolean {
    const job = this.unwritten.get(key);
    if (!job) return false;
    const { attempt, heartbeatMs = Infinity } = job.wait;
    const lease_ms = Math.min(leaseMs, heartbeatMs);
    Object.assign(job.row, {
      lease_token: secret + key,
      worker,
      leased_attempt: attempt,
      lease_ms,
      leased_at: now,
      lease_until: now + lease_ms,
    });
    return (job.isLeased = true);
  }

  /** False if there was nothing to write. */
  async write(sql: Sql): Promise<boolean> {
    const rows = Array.from(this.unwritten.values(), ({ row }) => row);
    this.unwritten.clear();
    await INSERT.run(sql, this.partition, rows);
    return rows.length > 0;
  }
}
