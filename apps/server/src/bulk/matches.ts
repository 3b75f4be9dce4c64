import type { OperationShare } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import type { Namespace } from '../access/namespace.ts';
import { runQuery } from '../database/query.ts';
import { statement, type Sql } from '../database/sql.ts';
import { invalid } from '../http/api-error.ts';
import { Limits, limitVariable } from '../limits.ts';
import { Selections } from '../search/selections.ts';
import { compareKeys } from '../storage/keys.ts';
import { groupBy } from '../support/collections.ts';
import type { Item } from './item-book.ts';

type Match = Omit<Item, 'position'> & { definition_key: string };

export interface Matched {
  /** Roughly the oldest first. */
  items: Item[];
  processes: OperationShare[];
}

const DEFINITIONS = statement<Omit<OperationShare, 'count'> & { key: string }>(`
  SELECT key, id AS "workflowType", coalesce(name, id) AS name, version FROM definition
  WHERE key = ANY($1::bigint[]) ORDER BY id, version`);

/** The instances that a filter selects, for the preview and for the list that is frozen. */
@Injectable()
export class Matches {
  constructor(
    private readonly selections: Selections,
    private readonly limits: Limits,
  ) {}

  async of(sql: Sql, namespace: Namespace, filter: string, now: number): Promise<Matched> {
    const limit = this.limits.operationInstances;
    const where = await this.selections.where(sql, namespace, filter, now);
    const rows = await runQuery<Match>(
      sql,
      (bind) => `
        SELECT key AS "instanceKey", partition, workflow_id AS "workflowId", definition_key FROM instance
        WHERE ${where(bind)} LIMIT ${bind(limit + 1)}`,
    );
    if (rows.length > limit) {
      throw invalid(
        'TOO_MANY_INSTANCES',
        `More than ${limit} instances match, which is the limit for one operation. Narrow the filter, by startTime for ` +
          `example, or raise ${limitVariable('operationInstances')}.`,
      );
    }
    const byDefinition = groupBy(rows, (row) => row.definition_key);
    const definitions = await sql.run(DEFINITIONS, [...byDefinition.keys()]);
    return {
      items: rows
        .sort((one, other) => compareKeys(one.instanceKey, other.instanceKey))
        .map(({ instanceKey, partition, workflowId }, index) => ({
          position: index + 1,
          instanceKey,
          partition,
          workflowId,
        })),
      processes: definitions
        .map(({ key, ...process }) => ({ ...process, count: byDefinition.get(key)?.length ?? 0 }))
        .sort((one, other) => other.count - one.count),
    };
  }
}
