import { statement, type Statement } from '../sql.ts';
import { ANCHOR } from './anchor.ts';

/**
 * What begins a transaction on Citus. Only `SET LOCAL` reaches the workers, one to a statement. With one connection to
 * each worker, a search sees all that worker's shards at one moment, and a node needs no more connections there than here.
 */
export function settingsOnCitus(settings: Record<string, string>): Statement<never>[] {
  const all = { 'citus.max_adaptive_executor_pool_size': '1', 'citus.propagate_set_commands': 'local', ...settings };
  return Object.entries(all).map(([name, value]) => statement(`SET LOCAL ${name} = '${value}'`));
}

/**
 * The last statement before a COMMIT on Citus. It does not know of writes to the coordinator's plain tables and sequences,
 * and would commit a single worker first and by itself, so a crash could keep only that half. Copying rows, even none,
 * makes it commit in two phases.
 */
export const COMMIT_TOGETHER = statement(`
  DO $$ BEGIN
    IF pg_current_xact_id_if_assigned() IS NOT NULL THEN INSERT INTO ${ANCHOR} SELECT 0 WHERE false; END IF;
  END $$`);
