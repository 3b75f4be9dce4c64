import { settingsOnCitus } from './citus/transactions.ts';
import { REQUIRE_SCHEMA } from './schema.ts';
import { statement, type Statement } from './sql.ts';

/** A warning is all that tells of a commit that no standby has confirmed, so the server must not keep it back. */
const HEAR_WARNINGS = { client_min_messages: 'warning' };

// A prepared plan outlives the empty table that it was made on, so plans are held to index look-ups.
const BY_KEY = {
  ...HEAR_WARNINGS,
  lock_timeout: '5s',
  idle_in_transaction_session_timeout: '10s',
  jit: 'off',
  enable_seqscan: 'off',
  enable_bitmapscan: 'off',
  enable_sort: 'off',
  enable_hashjoin: 'off',
  enable_mergejoin: 'off',
};

const setLocally = (settings: Record<string, string>): Statement<never> =>
  statement(
    `SELECT WHERE ${Object.entries(settings)
      .map(([name, value]) => `set_config('${name}', '${value}', true) IS NOT NULL`)
      .join(' AND ')} AND ${REQUIRE_SCHEMA}`,
  );

const BEGIN = statement('BEGIN ISOLATION LEVEL READ COMMITTED');

const READ_ONLY = statement('SET TRANSACTION READ ONLY');
const SEARCHING = { statement_timeout: '30s', jit: 'off' };
const ORDINARY = { ...HEAR_WARNINGS, lock_timeout: '30s', idle_in_transaction_session_timeout: '30s' };

const CHECK_SCHEMA = statement(`SELECT WHERE ${REQUIRE_SCHEMA}`);

/** How each kind of transaction opens. TypeORM begins the last two itself. */
export const OPENINGS = {
  transaction: [BEGIN, setLocally(BY_KEY)],
  // Left to itself, PostgreSQL plans a statement over an array anew each time, which takes longer than running it.
  pipeline: [BEGIN, setLocally({ ...BY_KEY, plan_cache_mode: 'force_generic_plan' })],
  snapshot: [READ_ONLY, setLocally(SEARCHING)],
  orm: [setLocally(ORDINARY)],
};

/** Citus finds a statement's shard from its values, so it can have no generic plan. */
export const OPENINGS_ON_CITUS: typeof OPENINGS = {
  transaction: [BEGIN, ...settingsOnCitus(BY_KEY), CHECK_SCHEMA],
  pipeline: [BEGIN, ...settingsOnCitus(BY_KEY), CHECK_SCHEMA],
  snapshot: [READ_ONLY, ...settingsOnCitus(SEARCHING), CHECK_SCHEMA],
  orm: [...settingsOnCitus(ORDINARY), CHECK_SCHEMA],
};
