import type { ProcessReleases, ProcessVersion, Suspension, Workflow } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import type { Namespace } from '../access/namespace.ts';
import { Database } from '../database/database.ts';
import { statement, type Sql } from '../database/sql.ts';
import { notFound } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { DEFINITION, readControls } from './controls.sql.ts';
import { NO_CONTROL, percentOf, suspensionOf, type Control, type VersionRef } from './controls.ts';
import { COUNT_HELD } from './held-starts.ts';

const RECENT_VERSIONS = 50;

/** Those above $3, those in $4, and those with running instances. */
const VERSIONS = statement<Omit<ProcessVersion, 'deployedAt' | 'percent'> & { created_at: Date }>(`
  SELECT version, version_tag AS "versionTag", first.created_by AS "deployedBy", first.created_at,
    coalesce(running, 0) AS running, coalesce(parked, 0) AS parked
  FROM definition d LEFT JOIN (
    SELECT process_version AS version, count(*)::integer AS running, count(*) FILTER (WHERE parked)::integer AS parked
    FROM instance WHERE namespace_id = $1 AND workflow_type = $2 AND status = 'running' GROUP BY 1
  ) open USING (version) JOIN deployment first ON first.key = (
    SELECT min(deployment_key) FROM deployment_member WHERE definition_key = d.key
  ) WHERE d.namespace_id = $1 AND kind = 'process' AND id = $2
    AND (version > $3 OR version = ANY($4::integer[]) OR running > 0)
  ORDER BY version DESC`);

/** That version, or else the latest. It never uses a node's cache, so it may run in any transaction. */
export async function requireVersion(
  sql: Sql,
  namespace: Namespace,
  id: string,
  version?: number,
): Promise<VersionRef & { key: string; name: string | null }> {
  const [found] = await sql.run(DEFINITION, namespace.id, id, version);
  if (found) return found;
  const what = `${version === undefined ? 'No' : `No version ${version} of a`} process "${id}"`;
  throw notFound(
    'PROCESS_NOT_FOUND',
    `${what} is deployed in the namespace "${namespace.name}". Check the id and the version.`,
  );
}

export const controlOf = async (sql: Sql, namespaceId: number, id: string): Promise<Control> =>
  (await readControls(sql, namespaceId, id)).get(id) ?? NO_CONTROL;

@Injectable()
export class ProcessVersions {
  constructor(private readonly database: Database) {}

  get({ namespace, id }: Call<'getReleases'>): Promise<ProcessReleases> {
    return this.database.snapshot(async (sql, manager) => {
      const { name, version: latestVersion } = await requireVersion(sql, namespace, id);
      const control = await controlOf(sql, namespace.id, id);
      const { release, suspensions } = control;
      const named = [release, release?.canary, ...suspensions].flatMap((one) => one?.version ?? []);
      const values = [namespace.id, id, latestVersion - RECENT_VERSIONS, named];
      // Not prepared: the best plan depends on how much of the table this process is.
      const rows = await manager.query<NonNullable<typeof VERSIONS.row>[]>(VERSIONS.text, values);
      const [held] = await sql.run(COUNT_HELD, namespace.id, id);
      const versions = rows.map(({ created_at, ...row }) => ({
        ...row,
        deployedAt: created_at.toISOString(),
        percent: percentOf(control, row.version, latestVersion),
      }));
      return { processId: id, name, latestVersion, ...control, heldStarts: held?.count ?? 0, versions };
    });
  }

  async suspensionOf({ id }: Namespace, { workflowType, version, status }: Workflow): Promise<Suspension | null> {
    if (status !== 'running') return null;
    const control = await this.database.transaction((sql) => controlOf(sql, id, workflowType));
    return suspensionOf(control, version) ?? null;
  }
}
