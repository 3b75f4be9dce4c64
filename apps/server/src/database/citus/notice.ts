import type { Database } from '../database.ts';
import { askOf, askOn, hasCitus, isDistributed } from './tables.ts';

/** Sets `isDistributed`: now, or once `millrace db distribute` has run beside this node. */
export async function noticeCitus(database: Database): Promise<void> {
  const ask = askOf(database.orm.manager);
  if (!(await hasCitus(ask))) return;
  database.isDistributed = await isDistributed(ask);
  if (database.isDistributed) return;
  await database.addCheck(async (client) => {
    if (!database.isDistributed && (await isDistributed(askOn(client)))) database.isDistributed = true;
  });
}
