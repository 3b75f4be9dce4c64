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
      .join(' AND ')}`,
  );

const BEGIN = statement('BEGIN ISOLATION LEVEL READ COMMITTED');

/** How each kind of transaction opens. TypeORM begins the last two itself. */
export const OPENINGS = {
  transaction: [BEGIN, setLocally(BY_KEY)],
  // Left to itself, PostgreSQL plans a statement over an array anew each time, which takes longer than running it.
  pipeline: [BEGIN, setLocally({ ...BY_KEY, plan_cache_mode: 'force_generic_plan' })],
  snapshot: [statement('SET TRANSACTION READ ONLY'), setLocally({ statement_timeout: '30s', jit: 'off' })],
  orm: [setLocally({ ...HEAR_WARNINGS, lock_timeout: '30s', idle_in_transaction_session_timeout: '30s' })],
};
