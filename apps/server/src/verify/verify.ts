import type { Database } from '../database/database.ts';
import { openDatabase, type DatabaseOptions } from '../database/open.ts';
import { statement, type Sql } from '../database/sql.ts';
import { WAIT_TABLES } from '../instances/derived-rows.ts';
import { LOGGED_TABLES } from '../instances/logged-rows.ts';
import { lastKeyOf, splitKey } from '../storage/keys.ts';
import { distinct, groupBy } from '../support/collections.ts';
import { differencesOf, type StoredInstance, type StoredRow } from './differences.ts';
import { Recount, type WrongTally } from './recount.ts';

export interface Difference {
  namespace: string;
  /** This and `executionId` are empty for a tally. */
  workflowId: string;
  executionId: string;
  what: string;
}

export interface Verification {
  instances: number;
  differences: Difference[];
}

const PAGE = 100;
const LAST_KEY = String(2n ** 63n - 1n);

const INSTANCES = statement<StoredInstance>(`SELECT * FROM instance WHERE key > $1 ORDER BY key LIMIT ${PAGE}`);
const NAMESPACES = statement<{ id: number; name: string }>('SELECT id, name FROM namespace WHERE id = ANY($1)');

const DERIVED_ROWS = [
  ...[...WAIT_TABLES.map(({ kind }) => kind), ...LOGGED_TABLES.map(({ name }) => name)].map(
    (kind) => `SELECT '${kind}' AS kind, * FROM ${kind}`,
  ),
  `SELECT 'search attribute ' || name || ' of' AS kind, * FROM search_attribute`,
].map((select) => statement<StoredRow>(`${select} WHERE key > $1 AND key <= $2`));

const OWNERS = statement<{ key: string }>(`
  SELECT instance_key AS key FROM history WHERE instance_key > $1 AND instance_key <= $2
  UNION SELECT instance_key FROM instance_part WHERE instance_key > $1 AND instance_key <= $2`);

/** Checks the instances after the key `after`, and whatever else lies among their keys. It gives the last key. */
async function verifyPage(sql: Sql, after: string, recount: Recount, result: Verification): Promise<string> {
  const instances = await sql.run(INSTANCES, after);
  const namespaces = await sql.run(NAMESPACES, distinct(instances.map((instance) => instance.namespace_id)));
  for (const instance of instances)
    instance.namespace = namespaces.find(({ id }) => id === instance.namespace_id)?.name ?? '';
  const last = instances[PAGE - 1];
  const until = last ? lastKeyOf(last.key) : LAST_KEY;
  const rows = (await Promise.all(DERIVED_ROWS.map((select) => sql.run(select, after, until)))).flat();
  const derivedRows = groupBy(rows, ({ key }) => splitKey(key).instanceKey);
  const strays = new Set([...derivedRows.keys(), ...(await sql.run(OWNERS, after, until)).map(({ key }) => key)]);

  for (const instance of instances) {
    const { key: executionId, namespace, workflow_id: workflowId } = instance;
    strays.delete(executionId);
    for (const what of await differencesOf(sql, instance, derivedRows.get(executionId) ?? [], recount)) {
      result.differences.push({ namespace, workflowId, executionId, what });
    }
  }
  for (const executionId of strays) {
    result.differences.push({
      namespace: '',
      workflowId: '',
      executionId,
      what: 'It has rows, but no row in "instance".',
    });
  }
  result.instances += instances.length;
  return until;
}

/** The recount is of use only if no instance differs: beside a damaged one, a tally that differs says nothing new. */
export async function checkInstances(database: Database): Promise<Verification & { recount: Recount }> {
  const result: Verification = { instances: 0, differences: [] };
  const recount = await database.snapshot((sql) => Recount.begin(sql));
  for (let after = '0'; after !== LAST_KEY;)
    after = await database.snapshot((sql) => verifyPage(sql, after, recount, result));
  return { ...result, recount };
}

export const ofTally = ({ namespace, what }: WrongTally): Difference => ({
  namespace,
  workflowId: '',
  executionId: '',
  what,
});

/** Folds every history, and compares the result with what is stored. It writes nothing, and servers may run meanwhile. */
export async function verifyDatabase(options: DatabaseOptions): Promise<Verification> {
  const database = await openDatabase(options, { migrate: false, connections: 1, allowStandby: true });
  try {
    const { instances, differences, recount } = await checkInstances(database);
    if (differences.length > 0) return { instances, differences };
    return { instances, differences: (await database.snapshot((sql) => recount.differences(sql))).map(ofTally) };
  } finally {
    await database.close();
  }
}
