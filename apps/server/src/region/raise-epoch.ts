import { runQuery } from '../database/query.ts';
import type { Sql } from '../database/sql.ts';
import { SetupError } from '../setup-error.ts';
import { must } from '../support/collections.ts';
import { READ_EPOCH, type Epoch } from './epoch.ts';

interface Sequence {
  oid: string;
  name: string;
  next: string;
  max: string;
}

/** From the catalogue, so that no later table is forgotten. */
const SEQUENCES = `
  SELECT seqrelid::text AS oid, relname AS name, nextval(seqrelid)::text AS next, seqmax::text AS max
  FROM pg_sequence JOIN pg_class ON pg_class.oid = seqrelid
  WHERE relnamespace = (SELECT relnamespace FROM pg_class WHERE oid = 'installation'::regclass)`;

/** More keys than one partition uses in a day at 10,000 a second. It is a whole number of their blocks. */
const LONGEST_JUMP = 2n ** 30n;
/** A sequence with a small range jumps by this share of it, so that all have room for about as many epochs. */
const JUMPS_IN_RANGE = 1024n;

function afterJumps({ name, next, max }: Sequence, jumps: number): string {
  const share = (BigInt(max) + JUMPS_IN_RANGE - 1n) / JUMPS_IN_RANGE;
  const jump = share < LONGEST_JUMP ? share : LONGEST_JUMP;
  // One jump is kept back, for the new epoch's own keys.
  const room = (BigInt(max) - BigInt(next)) / jump - 1n;
  if (jumps <= room) return String(BigInt(next) + BigInt(jumps) * jump);
  throw new SetupError(
    room > 0
      ? `The sequence ${name} has room for ${room} more epochs, and ${jumps} were asked for. Ask for a lower epoch.`
      : `The sequence ${name} has no room for another epoch. Let the open workflows end, and begin a new database.`,
  );
}

/**
 * Begins the next epoch, or the epoch `atLeast` if that is higher. Every sequence jumps once for each epoch passed, so that
 * no key which a lost commit gave out can come to name something else.
 */
export async function raiseEpoch(sql: Sql, atLeast = 0): Promise<Epoch> {
  const [row] = await runQuery<Epoch>(sql, () => `${READ_EPOCH} FOR UPDATE`);
  const before = must(row, 'installation');
  const epoch = Math.max(before.epoch + 1, atLeast);
  const sequences = await runQuery<Sequence>(sql, () => SEQUENCES);
  // A rollback does not undo `setval`, so none is moved until all are known to have room.
  const values = sequences.map((sequence) => afterJumps(sequence, epoch - before.epoch));
  const oids = sequences.map(({ oid }) => oid);
  await runQuery(
    sql,
    (bind) => `SELECT setval(id, value) FROM unnest(${bind(oids)}::oid[], ${bind(values)}::bigint[]) jump (id, value)`,
  );
  await runQuery(sql, (bind) => `UPDATE installation SET epoch = ${bind(epoch)}, epoch_began_at = now()`);
  return { id: before.id, epoch };
}
