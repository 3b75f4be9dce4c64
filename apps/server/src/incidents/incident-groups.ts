import type { IncidentGroup, Page } from '@millrace/api';
import { MAX_SERIAL } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import { inEachPartition } from '../database/citus/each-partition.ts';
import { Database } from '../database/database.ts';
import { runQuery, type Bind } from '../database/query.ts';
import type { Sql } from '../database/sql.ts';
import { Models } from '../deployments/models.ts';
import { badCursor, DEFAULT_PAGE_SIZE } from '../http/paging.ts';
import type { Call } from '../http/endpoint.ts';
import { stepName } from '../inbox/step-names.ts';
import { decode } from '../storage/codec.ts';
import { compareKeys } from '../storage/keys.ts';
import { toRfc3339 } from '../time/clock.ts';

export interface GroupQuery {
  workflowType?: string;
  cause?: string;
  /** Only incidents that were raised by this time count. */
  raisedBy?: number;
  /** These causes come before all others. */
  first?: string[];
  after?: { instances: number; cause: string };
  limit: number;
}

interface Row {
  cause: string;
  incidents: number;
  instances: number;
  first_at: Date;
  last_at: Date;
}

/** The newest incident of a group, which speaks for it. */
interface Latest {
  cause: string;
  key: string;
  process_id: string;
  element_id: string;
  code: string;
  owner: string;
  message: Buffer;
  definition_key: string;
}

function groupsQuery(
  bind: Bind,
  namespaceId: number,
  { workflowType, cause, raisedBy, first = [], after, limit }: GroupQuery,
): string {
  const conditions = [`namespace_id = ${bind(namespaceId)}`];
  if (workflowType !== undefined) conditions.push(`process_id = ${bind(workflowType)}`);
  if (cause !== undefined) conditions.push(`cause = ${bind(cause)}`);
  if (raisedBy !== undefined) conditions.push(`created_at <= ${bind(toRfc3339(Math.max(0, raisedBy)))}`);
  const where = conditions.join(' AND ');
  const beyond = after ? `WHERE (-instances, cause) > (${bind(-after.instances)}, ${bind(after.cause)})` : '';
  const order = `cause <> ALL(${bind(first)}::text[]), instances DESC, cause`;
  return `
    SELECT * FROM (
      SELECT cause, count(*)::integer AS incidents, count(DISTINCT key & ~${MAX_SERIAL})::integer AS instances,
        min(created_at) AS first_at, max(created_at) AS last_at
      FROM incident WHERE ${where} GROUP BY cause
    ) counted ${beyond} ORDER BY ${order} LIMIT ${bind(limit)}`;
}

/** By cause. */
async function readLatest(sql: Sql, namespaceId: number, groups: Row[]): Promise<Map<string, Latest>> {
  if (groups.length === 0) return new Map();
  const [causes, times] = [groups.map(({ cause }) => cause), groups.map((group) => group.last_at)];
  const rows = await inEachPartition<Latest>(
    sql,
    namespaceId,
    (bind, isHere) => `
      SELECT latest.*, (SELECT definition_key FROM instance WHERE ${isHere} AND key = latest.key & ~${MAX_SERIAL})
      FROM unnest(${bind(causes)}::text[], ${bind(times)}::timestamptz[]) wanted (cause, at), LATERAL (
        SELECT cause, key, process_id, element_id, code, owner, message FROM incident
        WHERE ${isHere} AND namespace_id = ${bind(namespaceId)} AND cause = wanted.cause AND created_at = wanted.at
        ORDER BY key DESC LIMIT 1
      ) latest`,
  );
  return new Map(rows.sort((one, other) => compareKeys(one.key, other.key)).map((row) => [row.cause, row]));
}

function readCursor(cursor: string): GroupQuery['after'] {
  const [, instances, cause] = /^(\d{1,9})-([\da-f]{16})$/.exec(cursor) ?? [];
  if (cause === undefined) throw badCursor();
  return { instances: Number(instances), cause };
}

/** Open incidents by cause, the largest group first. It counts rows, and loads no instance. */
@Injectable()
export class IncidentGroups {
  constructor(
    private readonly database: Database,
    private readonly models: Models,
  ) {}

  async search({ namespace, body }: Call<'searchIncidentGroups'>): Promise<Page<IncidentGroup>> {
    const { workflowType, limit = DEFAULT_PAGE_SIZE, cursor } = body;
    const query = { workflowType, limit: limit + 1, after: cursor == null ? undefined : readCursor(cursor) };
    const groups = await this.database.snapshot((sql) => this.read(sql, namespace.id, query));
    const last = groups.length > limit ? groups[limit - 1] : undefined;
    return { items: groups.slice(0, limit), next: last ? `${last.instances}-${last.cause}` : null };
  }

  async read(sql: Sql, namespaceId: number, query: GroupQuery): Promise<IncidentGroup[]> {
    const groups: IncidentGroup[] = [];
    const rows = await runQuery<Row>(sql, (bind) => groupsQuery(bind, namespaceId, query));
    const latestOf = await readLatest(sql, namespaceId, rows);
    for (const counted of rows) {
      const latest = latestOf.get(counted.cause);
      // Outside a snapshot, it may have been resolved meanwhile.
      if (!latest) continue;
      const row = { ...counted, ...latest };
      const process = await this.models.process(sql, { key: row.definition_key, processId: row.process_id });
      groups.push({
        cause: row.cause,
        filter: `incidentCause = '${row.cause}'`,
        workflowType: row.process_id,
        processName: process.name ?? process.id,
        elementId: row.element_id,
        elementName: stepName(process, row.element_id),
        code: row.code,
        message: decode<string>('value', row.message),
        owner: row.owner,
        incidents: row.incidents,
        instances: row.instances,
        firstAt: row.first_at.toISOString(),
        lastAt: row.last_at.toISOString(),
      });
    }
    return groups;
  }
}
