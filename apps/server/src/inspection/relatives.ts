import type { InstanceChild, InstanceRun } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { partitionOf, type Namespace } from '../access/namespace.ts';
import { Database } from '../database/database.ts';
import { statement, type Sql } from '../database/sql.ts';
import { InstanceStore } from '../instances/instance-store.ts';
import { compareKeys } from '../storage/keys.ts';
import { distinct, groupBy, must } from '../support/collections.ts';
import type { Found } from './excerpt.ts';
import type { Located } from './histories.ts';
import type { Replay } from './replay.ts';

type RunRow = Omit<InstanceRun, 'startTime' | 'closeTime'> & {
  workflow_id: string;
  started: Date;
  closed: Date | null;
};

/** A call, before its run has been looked up. */
type Called = Omit<InstanceChild, 'run'> & { serial: number };

const NEAR_RUNS = 20;

const COLUMNS = `key AS "executionId", run, process_version AS version, status, outcome, parked, workflow_id,
  started_at AS started, closed_at AS closed`;

const RUNS_AROUND = statement<RunRow>(`
  SELECT ${COLUMNS} FROM instance
  WHERE partition = $1 AND namespace_id = $2 AND workflow_id = $3 AND run BETWEEN $4 AND $5 ORDER BY run`);

const LATEST_RUNS = statement<RunRow>(`
  SELECT latest.* FROM unnest($3::text[]) wanted (id), LATERAL (
    SELECT ${COLUMNS} FROM instance WHERE partition = $1 AND namespace_id = $2 AND workflow_id = wanted.id
    ORDER BY run DESC LIMIT ${NEAR_RUNS}
  ) latest`);

const runOf = ({ workflow_id: _, started, closed, ...run }: RunRow): InstanceRun => ({
  ...run,
  startTime: started.toISOString(),
  closeTime: closed?.toISOString() ?? null,
});

export function callAt(replay: Replay, elementId: string | undefined): Found<Called> | undefined {
  const { event } = replay;
  if (event.type !== 'ChildStarted' || event.elementId !== (elementId ?? event.elementId)) return undefined;
  return () => {
    const { serial, workflowId, definition } = event;
    const place = { ...replay.moment, elementId: event.elementId, ...replay.iterationOf(replay.subject) };
    return () => ({ ...place, workflowId, workflowType: definition.processId, serial });
  };
}

@Injectable()
export class Relatives {
  constructor(
    private readonly database: Database,
    private readonly store: InstanceStore,
  ) {}

  async runsAround(sql: Sql, { id }: Namespace, { partition, workflowId, run }: Located): Promise<InstanceRun[]> {
    return (await sql.run(RUNS_AROUND, partition, id, workflowId, run - NEAR_RUNS, run + NEAR_RUNS)).map(runOf);
  }

  async withRuns(namespace: Namespace, parent: Located, calls: Called[]): Promise<InstanceChild[]> {
    const runs = new Map<Called, RunRow | undefined>();
    for (const [partition, own] of groupBy(calls, ({ workflowId }) => partitionOf(namespace, workflowId))) {
      await this.database.transaction(async (sql) => {
        const ids = distinct(own.map(({ workflowId }) => workflowId));
        const found = groupBy(await sql.run(LATEST_RUNS, partition, namespace.id, ids), (row) => row.workflow_id);
        for (const call of own) {
          runs.set(call, await this.runFor(sql, partition, parent, call, found.get(call.workflowId) ?? []));
        }
      });
    }
    return calls.map((call) => {
      const [{ serial: _, ...child }, row] = [call, runs.get(call)];
      return { ...child, run: row ? runOf(row) : null };
    });
  }

  /** A call that is tried again, or made again after a reset, starts another run under the same workflow id. */
  private async runFor(
    sql: Sql,
    partition: number,
    parent: Located,
    { serial }: Called,
    newestFirst: RunRow[],
  ): Promise<RunRow | undefined> {
    if (newestFirst.length < 2) return newestFirst[0];
    const keys = newestFirst.map(({ executionId }) => executionId);
    const copies = await this.store.load(sql, partition, keys);
    let ofEarlierRun: RunRow | undefined;
    for (const row of newestFirst) {
      const copy = must(copies.get(row.executionId), 'instance');
      const caller = await this.store.view(sql, copy, ({ identity }) => identity.caller);
      if (caller?.serial !== serial) continue;
      if (caller.instanceKey === parent.key) return row;
      // The call is in the part of the history that a reset has copied.
      if (compareKeys(caller.instanceKey, parent.key) < 0) ofEarlierRun ??= row;
    }
    return ofEarlierRun;
  }
}
