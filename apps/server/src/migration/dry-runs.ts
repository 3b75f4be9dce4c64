import { setImmediate } from 'node:timers/promises';
import type { Migrated, MigrationCheck, MigrationPlan, Page } from '@millrace/api';
import type { Process } from '@millrace/bpmn';
import { activeElements, assessMigration, mappingBetween, Rejected, type Overrides } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import { partitionOf, type Namespace } from '../access/namespace.ts';
import { Database } from '../database/database.ts';
import type { Sql } from '../database/sql.ts';
import { Catalogs, type Catalog } from '../deployments/catalog.ts';
import { Models } from '../deployments/models.ts';
import { ApiError, fromRejection, unknownWorkflow } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { menderOf } from '../inbox/actors.ts';
import type { InstanceCopy } from '../instances/instance-copy.ts';
import { InstanceStore } from '../instances/instance-store.ts';
import { findRuns } from '../instances/runs.ts';
import { Limits } from '../limits.ts';
import { WorkflowSearch } from '../search/workflow-search.ts';
import { splitKey } from '../storage/keys.ts';
import { distinct, must } from '../support/collections.ts';
import { Clock } from '../time/clock.ts';
import { LookUpNeeded, lookUpsIn } from '../write-path/look-ups.ts';
import { migrateCommand, type Destination } from './command.ts';

/** The embedded database has one session, which a long transaction would keep from the write path. */
const PER_TRANSACTION = 50;

function planOf(from: Process, to: Process, overrides: Overrides | undefined): MigrationPlan {
  try {
    const mapping = mappingBetween(from, to, overrides);
    const ids = [...from.nodes.keys(), ...from.flows.keys()].filter((id) => id !== from.id);
    const reached = new Set(mapping.values());
    return {
      mapping: Object.fromEntries(ids.map((id) => [id, mapping.get(id) ?? null])),
      added: [...to.nodes.keys()].filter((id) => !reached.has(id)),
    };
  } catch (error) {
    throw error instanceof Rejected ? fromRejection(error.rejection) : error;
  }
}

/** Says what a migration would do, with the checks that the migration itself makes. It writes nothing. */
@Injectable()
export class DryRuns {
  constructor(
    private readonly database: Database,
    private readonly store: InstanceStore,
    private readonly catalogs: Catalogs,
    private readonly models: Models,
    private readonly searches: WorkflowSearch,
    private readonly clock: Clock,
    private readonly limits: Limits,
  ) {}

  plan({ namespace, body }: Call<'planMigration'>): Promise<MigrationPlan> {
    return this.reading(namespace, (sql, catalog) =>
      this.planIn(sql, catalog, body.workflowType, body.fromVersion, body),
    );
  }

  ofWorkflow({ namespace, principal, id: workflowId, body }: Call<'migrateWorkflow'>): Promise<Migrated> {
    const partition = partitionOf(namespace, workflowId);
    return this.reading(namespace, async (sql, catalog) => {
      const [run] = await findRuns(sql, partition, [{ namespaceId: namespace.id, workflowId }]);
      if (!run) throw unknownWorkflow(workflowId);
      const copy = must((await this.store.load(sql, partition, [run.key])).get(run.key), 'instance');
      const check = await this.check(sql, catalog, copy, { ...body, by: menderOf(principal) });
      const processId = await copy.read(sql, ({ identity }) => identity.definition.processId);
      const { mapping } = await this.planIn(sql, catalog, processId, check.fromVersion, body);
      return { ...check, migrated: false, mapping };
    });
  }

  /** A filter may reach several processes and versions, so a version or mapping that does not fit is one more obstacle. */
  async ofFilter({ namespace, principal, body }: Call<'checkMigration'>): Promise<Page<MigrationCheck>> {
    const { filter, limit, cursor, version } = body;
    const { items: found, next } = await this.searches.search(namespace, { filter, limit, cursor, order: 'oldest' });
    const items: MigrationCheck[] = [];
    for (let first = 0; first < found.length; first += PER_TRANSACTION) {
      const some = found.slice(first, first + PER_TRANSACTION);
      await this.reading(namespace, async (sql, catalog) => {
        const copies = await this.load(
          sql,
          some.map(({ executionId }) => executionId),
        );
        for (const { workflowId, executionId, version: fromVersion } of some) {
          const copy = copies.get(executionId);
          try {
            if (copy) items.push(await this.check(sql, catalog, copy, { ...body, by: menderOf(principal) }));
          } catch (error) {
            if (!(error instanceof ApiError)) throw error;
            const obstacles = [{ code: error.code, message: error.message }];
            items.push({ workflowId, executionId, fromVersion, version, canMigrate: false, obstacles, notes: [] });
          }
        }
      });
      await setImmediate();
    }
    return { items, next };
  }

  private reading<Result>({ id }: Namespace, read: (sql: Sql, catalog: Catalog) => Promise<Result>): Promise<Result> {
    return this.database.snapshot(async (sql) =>
      read(sql, must((await this.catalogs.current(sql, [id])).get(id), `namespace ${id}`)),
    );
  }

  private async load(sql: Sql, keys: string[]): Promise<Map<string, InstanceCopy>> {
    const copies = new Map<string, InstanceCopy>();
    for (const partition of distinct(keys.map((key) => splitKey(key).partition))) {
      const own = keys.filter((key) => splitKey(key).partition === partition);
      for (const [key, copy] of await this.store.load(sql, partition, own)) copies.set(key, copy);
    }
    return copies;
  }

  private async planIn(
    sql: Sql,
    catalog: Catalog,
    processId: string,
    fromVersion: number,
    destination: Destination,
  ): Promise<MigrationPlan> {
    const sources = { catalog, models: this.models };
    const from = await migrateCommand(sql, sources, processId, { version: fromVersion });
    const to = await migrateCommand(sql, sources, processId, destination);
    return planOf(from.process, to.process, destination.mapping);
  }

  private async check(
    sql: Sql,
    catalog: Catalog,
    copy: InstanceCopy,
    destination: Destination,
  ): Promise<MigrationCheck> {
    const { models, limits } = this;
    const { key, workflowId, historyBytes } = copy;
    const definition = await copy.read(sql, ({ identity }) => identity.definition);
    const from = await models.process(sql, definition);
    const command = await migrateCommand(sql, { catalog, models }, definition.processId, destination);
    const context = { now: this.clock.now(), limits, instanceKey: key, historyBytes, ...lookUpsIn(catalog, models) };
    for (;;) {
      try {
        const assessed = await copy.read(sql, (state) => assessMigration(from, state, command, context));
        if ('rejection' in assessed) throw fromRejection(assessed.rejection);
        const versions = { fromVersion: definition.version, version: destination.version };
        const [active, canMigrate] = [await copy.read(sql, activeElements), assessed.obstacles.length === 0];
        return { workflowId, executionId: key, ...versions, active, canMigrate, ...assessed };
      } catch (error) {
        if (!(error instanceof LookUpNeeded)) throw error;
        await error.fetch(sql);
      }
    }
  }
}
