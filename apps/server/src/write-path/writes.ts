import type { InstanceState } from '@millrace/engine';
import { workflowName } from '../access/namespace.ts';
import { APPEND_AUDIT, type AuditRow } from '../audit/record.ts';
import { binaryArray } from '../database/arrays.ts';
import { statement, type Sql } from '../database/sql.ts';
import { assignExcluded, deleteByKeys, Insert, type Columns, type RowOf } from '../database/table.ts';
import { BatchDeltas } from '../figures/deltas.ts';
import type { Outbox } from '../follow-ups/outbox.ts';
import { BatchCockpitNews } from '../inbox/live/cockpit-news.ts';
import { BatchNews } from '../inbox/live/news.ts';
import { INSTANCE_COLUMNS, instanceRow, WAIT_TABLES } from '../instances/derived-rows.ts';
import type { InstanceCopy } from '../instances/instance-copy.ts';
import { LOGGED_TABLES } from '../instances/logged-rows.ts';
import { END_LEASES } from '../jobs/leases.ts';
import type { NewJobs } from '../jobs/new-jobs.ts';
import type { MailOutbox } from '../mail/outbox.ts';
import { AttributeWrites } from '../search/attribute-rows.ts';
import { HELD_TABLES } from '../releases/held-waits.ts';
import { splitKey, waitKey } from '../storage/keys.ts';
import { must } from '../support/collections.ts';
import type { Closing, JobKind } from './commits.ts';
import type { InstanceChange } from './instance-change.ts';

const STORED_INSTANCE = {
  ...INSTANCE_COLUMNS,
  history_bytes: 'bigint',
  state_version: 'integer',
  state: 'bytea',
} as const;
const HISTORY = {
  instance_key: 'bigint',
  last_event: 'integer',
  at: 'timestamptz',
  answer_id: 'bigint',
  body: 'bytea',
} as const;
const PART = { instance_key: 'bigint', name: 'text', state_version: 'integer', value: 'bytea' } as const;

const CREATE_INSTANCES = new Insert('instance', STORED_INSTANCE);
const UPDATE_INSTANCES = new Insert(
  'instance',
  STORED_INSTANCE,
  `ON CONFLICT (key, partition) DO UPDATE SET
    ${assignExcluded(['status', 'outcome', 'parked', 'closed_at', 'version', 'history_bytes', 'state_version'])},
    ${assignExcluded(['replaced', 'target_at', 'label', 'words', 'process_version', 'definition_key'])},
    state = CASE WHEN excluded.state_version = instance.state_version THEN instance.state ELSE excluded.state END`,
);
const APPEND_HISTORY = new Insert('history', HISTORY);
const PUT_PARTS = new Insert(
  'instance_part',
  PART,
  `ON CONFLICT (instance_key, name, partition) DO UPDATE SET ${assignExcluded(['state_version', 'value'])}`,
);
const DELETE_PARTS = statement(
  'DELETE FROM instance_part WHERE partition = $1 AND instance_key = $2 AND name = ANY($3)',
);

const WAIT_WRITES = WAIT_TABLES.map((table) => {
  const changing = Object.keys(table.columns).filter((name) => name !== 'key');
  // Its instance may have left the version that is suspended.
  if (HELD_TABLES.some((name) => name === table.kind)) changing.push('held_by');
  const onConflict = `ON CONFLICT (key, partition) DO UPDATE SET ${assignExcluded(changing)}`;
  return { table, put: new Insert(table.kind, table.columns, onConflict), remove: deleteByKeys(table.kind) };
});

const LOGGED_WRITES = LOGGED_TABLES.map((table) => {
  const changes = Object.keys(table.columns).map(
    (name) => `${name} = coalesce(excluded.${name}, ${table.name}.${name})`,
  );
  return {
    table,
    put: new Insert(table.name, table.columns, `ON CONFLICT (key, partition) DO UPDATE SET ${changes.join(', ')}`),
  };
});

const DELETE_DRAFTS = deleteByKeys('task_draft');

const UNCHANGED = Buffer.alloc(0);

/** Turns a batch's changes into rows, and writes each table with one statement. */
export class Writes {
  /** The kinds of the jobs that these writes put on offer. */
  readonly offered: JobKind[] = [];
  readonly closed: Required<Closing>[] = [];
  /** The namespaces in which a lease may have ended. */
  readonly endedLeasesIn = new Set<number>();
  readonly inbox = new BatchNews();
  readonly cockpit = new BatchCockpitNews();
  firstDueAt = Infinity;

  private readonly created: RowOf<typeof STORED_INSTANCE>[] = [];
  private readonly updated: RowOf<typeof STORED_INSTANCE>[] = [];
  private readonly history: RowOf<typeof HISTORY>[] = [];
  private readonly parts: RowOf<typeof PART>[] = [];
  private readonly audit: AuditRow[] = [];
  private readonly removedParts = new Map<string, string[]>();
  private readonly waits = WAIT_WRITES.map((writes) => ({
    ...writes,
    rows: [] as RowOf<Columns>[],
    gone: [] as string[],
  }));
  private readonly logged = LOGGED_WRITES.map((writes) => ({ ...writes, rows: [] as RowOf<Columns>[] }));
  private readonly attributes = new AttributeWrites();
  private readonly deltas = new BatchDeltas();
  private readonly leases = { ranOut: [] as string[], answered: [] as string[] };

  constructor(
    private readonly partition: number,
    readonly outbox: Outbox,
    /** Absent when the server sends no mail. */
    readonly mail?: MailOutbox,
    /** Takes the rows of jobs that could be handed out at once. */
    private readonly newJobs?: NewJobs,
  ) {}

  add(change: InstanceChange, state: InstanceState): void {
    const { copy } = change;
    this.inbox.add(change, state);
    this.cockpit.add(copy, state);
    this.attributes.add(copy, state, change.attributes, copy.storedVersion === 0);
    this.addInstance(copy, state);
    this.addWaits(change, state);
    this.deltas.add(change, state);
    this.mail?.add(change, state);
    this.audit.push(...change.audit);
    for (const row of change.history) this.history.push({ instance_key: copy.key, ...row });
    for (const { table, row } of change.logged.rows.values())
      this.logged.find((one) => one.table === table)?.rows.push(row);
    if (change.endedLeases.size > 0) this.endedLeasesIn.add(copy.namespaceId);
    for (const [key, ranOut] of change.endedLeases) {
      if (state.waits[splitKey(key).serial]) this.leases[ranOut ? 'ranOut' : 'answered'].push(key);
    }
    for (const { lane, position, action } of change.followUps) {
      this.outbox.add({ namespaceId: copy.namespaceId, lane, position, sender: copy.workflowId, errand: action });
    }
    if (state.status !== 'running')
      this.closed.push({ name: workflowName(copy.namespaceId, copy.workflowId), key: copy.key, state });
  }

  async run(sql: Sql): Promise<void> {
    const { partition, leases } = this;
    const endedTasks = this.waits.find(({ table }) => table.kind === 'task')?.gone ?? [];
    await Promise.all([
      this.inbox.readFormerAudiences(sql, partition),
      UPDATE_INSTANCES.run(sql, partition, this.updated),
      CREATE_INSTANCES.run(sql, partition, this.created),
      APPEND_HISTORY.run(sql, partition, this.history),
      APPEND_AUDIT.run(sql, partition, this.audit),
      PUT_PARTS.run(sql, partition, this.parts),
      ...[...this.removedParts].map(([key, names]) => sql.write(DELETE_PARTS, partition, key, names)),
      ...this.waits.flatMap(({ put, remove, rows, gone }) => [
        sql.writeFor(gone, remove, partition, binaryArray('bigint', gone)),
        put.run(sql, partition, rows),
      ]),
      sql.writeFor(endedTasks, DELETE_DRAFTS, partition, endedTasks),
      ...this.logged.map(({ put, rows }) => put.run(sql, partition, rows)),
      sql.writeFor(leases.ranOut, END_LEASES, partition, leases.ranOut, true),
      sql.writeFor(leases.answered, END_LEASES, partition, leases.answered, false),
      this.attributes.store(sql, partition),
      ...this.deltas.store(sql, partition),
      this.outbox.store(sql),
      this.mail?.store(sql),
    ]);
  }

  private addInstance(copy: InstanceCopy, state: InstanceState): void {
    const parts = copy.takeSnapshot(state);
    const { version: state_version, head } = must(copy.snapshot, 'snapshot');
    const isNew = copy.storedVersion === 0;
    const stored = { history_bytes: copy.historyBytes, state_version, state: parts ? head : UNCHANGED };
    (isNew ? this.created : this.updated).push(Object.assign(instanceRow(copy, state), stored));
    for (const part of parts?.written ?? []) this.parts.push({ instance_key: copy.key, state_version, ...part });
    if (!isNew && parts?.removed.length) this.removedParts.set(copy.key, parts.removed);
    copy.storedVersion = copy.version;
  }

  private addWaits({ copy, touched, createdJobs }: InstanceChange, state: InstanceState): void {
    for (const [serial, kind] of touched) {
      const writes = must(
        this.waits.find(({ table }) => table.kind === kind),
        `table for a ${kind}`,
      );
      const [wait, key] = [state.waits[serial], waitKey(copy.key, serial)];
      if (!wait) {
        writes.gone.push(key);
        if (kind === 'job') this.endedLeasesIn.add(copy.namespaceId);
        continue;
      }
      const row = must(writes.table.rowOf(copy, state, wait), `${kind} with the serial ${serial}`);
      if (wait.kind === 'timer') this.firstDueAt = Math.min(this.firstDueAt, wait.dueAt);
      if (wait.kind !== 'job' || wait.status !== 'ready') {
        writes.rows.push(row);
        continue;
      }
      const offered = this.offer(copy.namespaceId, state.identity.taskQueue, wait.jobType);
      if (this.newJobs && createdJobs.has(serial) && !wait.tracked && !wait.interrupted)
        this.newJobs.add(key, offered, wait, row);
      else writes.rows.push(row);
    }
  }

  private offer(namespaceId: number, taskQueue: string, type: string): JobKind {
    let kind = this.offered.find(
      (one) => one.type === type && one.taskQueue === taskQueue && one.namespaceId === namespaceId,
    );
    if (!kind) this.offered.push((kind = { namespaceId, taskQueue, type }));
    return kind;
  }
}
