import type { DeployedFile, ResponseOf } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.ts';
import { statement, type Sql } from '../database/sql.ts';
import { invalid } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { Limits } from '../limits.ts';
import { groupBy, must } from '../support/collections.ts';
import type { DefinitionKind } from './entities.ts';
import { Models } from './models.ts';

interface Wanted {
  kind: DefinitionKind;
  id: string;
  version?: number;
}

type Found = Required<Wanted> & { key: string; resource_key: string; resource_name: string };

const FIND = statement<Found>(`
  SELECT DISTINCT d.* FROM unnest($2::text[], $3::text[], $4::integer[]) wanted (kind, id, version), LATERAL (
    SELECT key, kind, id, version, resource_key, resource_name FROM definition
    WHERE namespace_id = $1 AND kind = wanted.kind AND id = wanted.id AND version = coalesce(wanted.version, version)
    ORDER BY version DESC LIMIT 1
  ) d ORDER BY d.key`);

export const findDefinitions = (sql: Sql, namespaceId: number, wanted: Wanted[]): Promise<Found[]> =>
  sql.run(
    FIND,
    namespaceId,
    wanted.map(({ kind }) => kind),
    wanted.map(({ id }) => id),
    wanted.map(({ version }) => version ?? null),
  );

@Injectable()
export class DeployedFiles {
  constructor(
    private readonly database: Database,
    private readonly models: Models,
    private readonly limits: Limits,
  ) {}

  read({ namespace, body }: Call<'readDeployedFiles'>): Promise<ResponseOf<'readDeployedFiles'>> {
    return this.database.snapshot(async (sql) => {
      const found = await findDefinitions(sql, namespace.id, body.definitions);
      const files: DeployedFile[] = [];
      let room = 2 * this.limits.deploymentBytes;
      for (const inFile of groupBy(found, (one) => one.resource_key).values()) {
        const { key, resource_name: name } = must(inFile[0], 'definition');
        const content = await this.models.source(sql, key);
        room -= content.length;
        if (room < 0)
          throw invalid('TOO_MANY_FILES', 'These files are too large for one answer. Ask for fewer at a time.');
        files.push({ name, content, definitions: inFile.map(({ kind, id, version }) => ({ kind, id, version })) });
      }
      return { files };
    });
  }
}
