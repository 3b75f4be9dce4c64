import type { ResponseOf } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.ts';
import { statement } from '../database/sql.ts';
import type { Call } from '../http/endpoint.ts';

const MOST = 1000;

type Named = { id: string; name: string | null };

const JOB_TYPES = statement<{ name: string }>(`
  SELECT unnest(types) AS name FROM worker WHERE namespace_id = $1
  UNION SELECT name FROM job_rule WHERE namespace_id = $1 AND scope = 'type'
  ORDER BY name LIMIT ${MOST}`);

const GROUPS = statement<{ name: string }>(
  `SELECT name FROM account_group WHERE namespace_id = $1 UNION SELECT 'operators' ORDER BY name LIMIT ${MOST}`,
);

const USERS = statement<Named>(
  `SELECT username AS id, name FROM account WHERE namespace_id = $1 AND NOT disabled ORDER BY username LIMIT ${MOST}`,
);

const DEFINITIONS = statement<Named>(`
  SELECT DISTINCT ON (id) id, name FROM definition WHERE namespace_id = $1 AND kind = $2
  ORDER BY id, version DESC LIMIT ${MOST}`);

@Injectable()
export class KnownNames {
  constructor(private readonly database: Database) {}

  get({ namespace: { id } }: Call<'getKnownNames'>): Promise<ResponseOf<'getKnownNames'>> {
    return this.database.snapshot(async (sql) => ({
      jobTypes: (await sql.run(JOB_TYPES, id)).map(({ name }) => name),
      groups: (await sql.run(GROUPS, id)).map(({ name }) => name),
      users: await sql.run(USERS, id),
      processes: await sql.run(DEFINITIONS, id, 'process'),
      decisions: await sql.run(DEFINITIONS, id, 'decision'),
      forms: await sql.run(DEFINITIONS, id, 'form'),
    }));
  }
}
