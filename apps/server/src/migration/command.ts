import type { MigrationMapping } from '@millrace/api';
import type { CommandOf, Mender } from '@millrace/engine';
import type { AuditDetails } from '../audit/record.ts';
import type { Sql } from '../database/sql.ts';
import { refOf, type Catalog } from '../deployments/catalog.ts';
import type { Models } from '../deployments/models.ts';
import { notFound } from '../http/api-error.ts';
import type { InstanceCopy } from '../instances/instance-copy.ts';
import type { Decider } from '../write-path/decider.ts';

export interface Destination {
  version: number;
  mapping?: MigrationMapping;
  /** Who asks for it. */
  by?: Mender;
}

export async function migrateCommand(
  sql: Sql,
  { catalog, models }: { catalog: Catalog; models: Models },
  processId: string,
  { version, mapping, by }: Destination,
): Promise<CommandOf<'Migrate'>> {
  const found = await catalog.find(sql, 'process', { id: processId, version });
  if (!found) {
    const detail = `No version ${version} of "${processId}" is deployed. Check the version, or deploy it.`;
    throw notFound('PROCESS_NOT_FOUND', detail);
  }
  const definition = refOf(found);
  return { type: 'Migrate', definition, process: await models.process(sql, definition), mapping, by };
}

export async function migrationOf(
  decider: Decider,
  copy: InstanceCopy,
  destination: Destination,
): Promise<CommandOf<'Migrate'>> {
  const { sql, models } = decider;
  const processId = await copy.read(sql, ({ identity }) => identity.definition.processId);
  return migrateCommand(sql, { catalog: decider.catalogOf(copy.namespaceId), models }, processId, destination);
}

const MAX_AUDITED = 50;

/** The history has the whole mapping. */
export function migrationDetails({ version, mapping = {} }: Destination): AuditDetails {
  const entries = Object.entries(mapping).map(([old, other]) => `${old} → ${other ?? 'none'}`);
  return { version, ...(entries.length > 0 && { mapping: entries.slice(0, MAX_AUDITED) }) };
}
