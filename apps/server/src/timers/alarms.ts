import { nextOccurrence, type Cycle } from '@millrace/bpmn';
import { MAX_SERIAL } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import { Namespaces } from '../access/namespaces.service.ts';
import { Pause } from '../backup/pause.ts';
import { Peers, TURN_MS } from '../cluster/peers.ts';
import { Database } from '../database/database.ts';
import { statement, type Statement } from '../database/sql.ts';
import { refOf, type Found } from '../deployments/catalog.ts';
import type { Outcome } from '../receipts/receipt.ts';
import { isHold } from '../releases/controls.ts';
import { holdTimers } from '../releases/held-waits.ts';
import { jobIsSuspended, triggerIsHeld } from '../releases/suspension.sql.ts';
import { decode } from '../storage/codec.ts';
import { splitKey } from '../storage/keys.ts';
import { Clock, toRfc3339 } from '../time/clock.ts';
import { ENGINE, type Order } from '../write-path/orders.ts';
import { Writer } from '../write-path/writer.ts';

/** Something that falls due: a timer of an instance, the end of a lease, or a process's start timer. */
export interface Alarm {
  kind: 'timer' | 'lease' | 'start';
  key: string;
  namespaceId: number;
  dueAt: number;
}

type Row = Omit<Alarm, 'kind'> & { isSuspended: boolean };

/**
 * Whether a row is in heap $4 of $5 at the time $6. An instance's alarms are dealt together, and one that is overdue
 * moves on a heap with each turn that it has waited.
 */
function isInShare(table: string, column: string): string {
  const dealt = `hashint8(${table === 'start_trigger' ? 'key' : `key & ~${MAX_SERIAL}::bigint`}) & 2147483647`;
  const turns = `floor(greatest(0, $6::float8 - date_part('epoch', ${column}) * 1000) / ${TURN_MS})::bigint`;
  return `($5::integer = 1 OR ((${dealt}) + ${turns}) % $5::integer = $4::integer)`;
}

/** $1 are the keys to pass over. */
const earliest = (table: string, column: string, condition = 'true', isSuspended = 'false'): Statement<Row> =>
  statement(`
    SELECT key, namespace_id AS "namespaceId", (extract(epoch FROM ${column}) * 1000)::float8 AS "dueAt",
      ${isSuspended} AS "isSuspended"
    FROM ${table} WHERE ${column} <= $2 AND key <> ALL($1::bigint[]) AND ${condition}
      AND ${isInShare(table, column)}
    ORDER BY ${column}${table === 'timer' ? ', key' : ''} LIMIT $3`);

const EARLIEST = {
  timer: earliest('timer', 'due_at', 'held_by = 0', jobIsSuspended('timer')),
  lease: earliest('job', 'lease_until', 'held_by >= 0'),
  start: earliest('start_trigger', 'due_at', `NOT ${triggerIsHeld('start_trigger')}`),
};

const START_TIMER = statement<Found & { elementId: string; cycle: Buffer | null }>(`
  SELECT t.element_id AS "elementId", t.cycle, d.key, d.id, d.version, d.deployment_key AS "deploymentKey"
  FROM start_trigger t JOIN definition d ON d.key = t.definition_key WHERE t.key = $1`);

const IS_DUE_AT = `key = $1 AND extract(epoch FROM due_at) * 1000 = $2`;
const REARM = statement(`UPDATE start_trigger SET due_at = $3 WHERE ${IS_DUE_AT}`);
const DISARM = statement(`DELETE FROM start_trigger WHERE ${IS_DUE_AT}`);

const HELD_AT_ONCE = 1000;

/** Finds this node's share of the alarms, and rings them. Ringing one twice, or on two nodes, has the effect of once. */
@Injectable()
export class Alarms {
  constructor(
    private readonly database: Database,
    private readonly pause: Pause,
    private readonly namespaces: Namespaces,
    private readonly writer: Writer,
    private readonly peers: Peers,
    private readonly clock: Clock,
  ) {}

  /** The first `limit` that are due by `time`, earliest first. Timers of suspended instances are put aside on the way. */
  async until(time: number, limit: number, except: Alarm[]): Promise<Alarm[]> {
    if (this.pause.isOn) return [];
    for (let passedOver = except, size = limit; ; size = Math.max(limit, HELD_AT_ONCE)) {
      const found = await this.read(time, size, passedOver);
      const suspended = found.filter(({ isSuspended }) => isSuspended);
      if (suspended.length === 0) return found.sort((one, other) => one.dueAt - other.dueAt).slice(0, limit);
      const keys = suspended.map(({ key }) => key);
      const held = await this.database.transaction((sql) => holdTimers(sql, keys));
      passedOver = passedOver.concat(suspended.filter(({ key }) => !held.has(key)));
    }
  }

  /** Whether it took effect. */
  async ring(alarm: Alarm): Promise<boolean> {
    const { kind, key, dueAt } = alarm;
    if (kind === 'start') return this.startProcess(alarm);
    if (kind === 'lease') return this.submit(alarm, { kind: 'expire', jobKey: key });
    const { instanceKey, serial } = splitKey(key);
    return this.submit(alarm, { kind: 'command', to: { instanceKey }, command: { type: 'FireTimer', serial, dueAt } });
  }

  private async read(time: number, limit: number, except: Alarm[]): Promise<(Alarm & Row)[]> {
    const { index, count } = this.peers.share();
    const share = [index, count, this.clock.now()];
    const found = await this.database.transaction((sql) =>
      Promise.all(
        (['timer', 'start', 'lease'] as const).map(async (kind) => {
          const passedOver = except.filter((alarm) => alarm.kind === kind).map(({ key }) => key);
          const rows = await sql.run(EARLIEST[kind], passedOver, toRfc3339(time), limit, ...share);
          return rows.map((row) => ({ kind, ...row }));
        }),
      ),
    );
    return found.flat();
  }

  private async submit(alarm: Alarm, order: Order): Promise<boolean> {
    return 'value' in (await this.attempt(alarm, order));
  }

  private async attempt({ namespaceId }: Alarm, order: Order): Promise<Outcome> {
    return this.writer.attempt({ namespace: await this.namespaces.withId(namespaceId), by: ENGINE, order });
  }

  /** The workflow's id comes from the due time, so a second start for that time is refused. */
  private async startProcess(alarm: Alarm): Promise<boolean> {
    const { key, dueAt } = alarm;
    const [[trigger], now] = await this.database.transaction((sql) =>
      Promise.all([sql.run(START_TIMER, key), this.clock.read(sql)]),
    );
    if (!trigger || now < dueAt) return false;
    const outcome = await this.attempt(alarm, {
      kind: 'start',
      workflowId: `timer-${key}-${toRfc3339(dueAt)}`,
      idPolicy: 'rejectDuplicate',
      definition: refOf(trigger),
      taskQueue: 'default',
      variables: {},
      startEventId: trigger.elementId,
    });
    if ('refusal' in outcome && isHold(outcome.refusal.code)) return false;
    const next = trigger.cycle && nextOccurrence(decode<Cycle>('value', trigger.cycle), dueAt, now);
    await this.database.transaction((sql) =>
      next ? sql.run(REARM, key, dueAt, toRfc3339(next.dueAt)) : sql.run(DISARM, key, dueAt),
    );
    return true;
  }
}
