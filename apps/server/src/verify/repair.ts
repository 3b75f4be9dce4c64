import { recordAudit } from '../audit/record.ts';
import type { Database } from '../database/database.ts';
import { isUnavailable } from '../database/errors.ts';
import { openDatabase, type DatabaseOptions } from '../database/open.ts';
import { lockAll, statement, type Sql } from '../database/sql.ts';
import { BatchDeltas } from '../figures/deltas.ts';
import { foldHistory, foldHistoryOf } from '../instances/history-fold.ts';
import { InstanceCopy } from '../instances/instance-copy.ts';
import { InstanceStore } from '../instances/instance-store.ts';
import { rebuild, removeStrays } from '../instances/rebuild.ts';
import { moveBack } from '../set-aside/moves.ts';
import { shortHashOf } from '../storage/hashes.ts';
import { KeySource } from '../storage/key-source.ts';
import { splitKey } from '../storage/keys.ts';
import { groupBy } from '../support/collections.ts';
import type { Recount } from './recount.ts';
import { checkInstances, ofTally, type Difference, type Verification } from './verify.ts';

export interface Repair extends Verification {
  /** What was found, and is there no more. `differences` has what is left. */
  repaired: Difference[];
}

const LOCK = statement<object>('SELECT FROM instance WHERE partition = $1 AND key = $2 FOR NO KEY UPDATE');
const HAS_HISTORY = statement<object>('SELECT FROM history WHERE partition = $1 AND instance_key = $2 LIMIT 1');
const NAMESPACE = statement<{ id: number }>('SELECT id FROM namespace WHERE name = $1');
const NOW = statement<{ now: Date }>('SELECT coalesce((SELECT stands_at FROM test_clock), now()) AS now');

const REPAIRER = { id: 'millrace', name: 'millrace verify' };
const TALLIES_LOCK = shortHashOf('repair of the tallies');

/** It holds the lock that every command takes, and folds under it. So it may run beside servers. It gives any obstacle. */
async function repairInstance(sql: Sql, key: string): Promise<string | undefined> {
  const { partition } = splitKey(key);
  await sql.run(LOCK, partition, key);
  const stored = (await new InstanceStore().load(sql, partition, [key])).get(key);
  if (!stored && (await sql.run(HAS_HISTORY, partition, key)).length === 0) {
    await removeStrays(sql, { partition, key });
    return 'it has no history';
  }
  const folded = await (stored ? foldHistoryOf(sql, stored) : foldHistory(sql, { key, partition, namespaceId: 0 }));
  if ('flaw' in folded) return folded.flaw;
  const { namespace: name, workflowId } = folded.state.identity;
  const [[namespace], [time]] = [await sql.run(NAMESPACE, name), await sql.run(NOW)];
  if (!namespace || !time) return `there is no namespace "${name}"`;

  const copy = new InstanceCopy(key, partition, namespace.id, workflowId);
  copy.isSetAside = stored?.isSetAside ?? false;
  copy.rebuilds = stored?.rebuilds ?? 0;
  const now = time.now.getTime();
  await rebuild({ sql, now, keys: new KeySource() }, copy, folded);
  if (copy.isSetAside) await moveBack(sql, key);
  const author = { namespace: { id: namespace.id, partitions: [partition] }, principal: REPAIRER };
  const subject = { kind: 'workflow', id: workflowId, executionId: key } as const;
  await recordAudit(sql, author, now, { action: 'instance.repair', subject });
  return undefined;
}

/** One instance that cannot be repaired does not keep the others from it. It gives the obstacles, by instance. */
async function repairInstances(database: Database, keys: Iterable<string>): Promise<Map<string, string>> {
  const obstacles = new Map<string, string>();
  for (const key of keys) {
    const obstacle = await database
      .transaction((sql) => repairInstance(sql, key))
      .catch((error: unknown) => {
        if (isUnavailable(error) || !(error instanceof Error)) throw error;
        return error.message;
      });
    if (obstacle !== undefined) obstacles.set(key, obstacle);
  }
  return obstacles;
}

/** Corrections are added as any commit's deltas are. They count as a change, so a second repair at once adds none. */
function repairTallies(database: Database, recount: Recount): Promise<Difference[]> {
  return database.transaction(async (sql) => {
    await lockAll(sql, [TALLIES_LOCK]);
    const wrong = await recount.differences(sql);
    for (const [partition, some] of groupBy(wrong, (tally) => tally.partition)) {
      const deltas = new BatchDeltas();
      for (const { namespaceId, lacking } of some) deltas.adjust(namespaceId, lacking);
      await Promise.all(deltas.store(sql, partition));
    }
    return wrong.map(ofTally);
  });
}

const byInstance = (differences: Difference[]): Map<string, Difference[]> =>
  groupBy(differences, ({ executionId }) => executionId);

/** Verifies, rebuilds from its history each instance that differs, and verifies again. Servers may run meanwhile. */
export async function repairDatabase(options: DatabaseOptions): Promise<Repair> {
  const database = await openDatabase(options, { migrate: false, connections: 1 });
  try {
    const before = await checkInstances(database);
    const obstacles = await repairInstances(database, byInstance(before.differences).keys());
    const after = before.differences.length > 0 ? await checkInstances(database) : before;
    const left = byInstance(after.differences);
    const differences = [...left].flatMap(([key, some]) => {
      const [obstacle, [first]] = [obstacles.get(key), some];
      return obstacle && first ? [...some, { ...first, what: `It was not repaired: ${obstacle}.` }] : some;
    });
    const repaired = before.differences.filter(({ executionId }) => !left.has(executionId));
    const tallies = left.size === 0 ? await repairTallies(database, after.recount) : [];
    return { instances: after.instances, differences, repaired: [...repaired, ...tallies] };
  } finally {
    await database.close();
  }
}
