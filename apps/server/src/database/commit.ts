import type pg from 'pg';
import { DatabaseUnavailable, wasNeverSent } from './errors.ts';
import type { Sql } from './sql.ts';

/** The transaction may or may not have committed, or no standby may have it. */
export interface Doubt {
  cause: unknown;
}

/** Sends COMMIT behind whatever is still on its way. If it rejects, the transaction has certainly not committed. */
export async function commit(client: pg.Client, sql: Sql): Promise<Doubt | undefined> {
  let warning: string | undefined;
  // If the wait for a standby is cancelled, or a Citus worker is lost, a COMMIT succeeds with only a warning.
  const listen = ({ code = '00000', message }: { code?: string; message?: string }): void => {
    if (!code.startsWith('00')) warning ??= message ?? code;
  };
  client.on('notice', listen);
  const [writes, answer] = await Promise.allSettled([sql.finishWrites(), client.query('COMMIT')]);
  client.off('notice', listen);

  if (answer.status === 'rejected') {
    const cause: unknown = writes.status === 'rejected' ? writes.reason : answer.reason;
    if (wasNeverSent(answer.reason)) throw cause;
    return { cause };
  }
  if (writes.status === 'rejected') throw writes.reason;
  // After a failed statement, PostgreSQL answers a COMMIT with a rollback and no complaint.
  if (answer.value.command !== 'COMMIT')
    throw new Error('The transaction was rolled back, because one of its statements failed');
  return warning === undefined ? undefined : { cause: new DatabaseUnavailable(`a commit came with "${warning}"`) };
}
