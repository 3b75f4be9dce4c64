import { OPERATORS } from '../accounts/accounts.sql.ts';
import { processNamesOf } from '../bulk/inbox-item.ts';
import { OPERATIONS, planOf, type OperationRow } from '../bulk/operation-rows.ts';
import { statement, type Sql } from '../database/sql.ts';
import type { News } from './news.ts';
import type { Topic } from './topics.ts';
import { WORDS } from './words.ts';

const PROPOSED = statement<OperationRow>(`${OPERATIONS} WHERE id = $1 AND status = 'proposed'`);

/** Nothing once it has been approved, rejected or withdrawn. */
export async function operationTopic(sql: Sql, news: News): Promise<Topic | undefined> {
  const [row] = await sql.run(PROPOSED, news.key);
  if (!row) return undefined;
  const words = WORDS.operation;
  const title = words.title(words.verbs[planOf(row).action.type], row.total);
  const columns = [
    { name: words.process, value: processNamesOf(row) },
    { name: words.reason, value: row.reason },
  ];
  const excluded = [row.author, row.substitute].filter((username) => username !== null);
  const to = { usernames: [], groups: [OPERATORS], excluded, notFor: row.author ?? undefined };
  return { news, name: title, title, columns, to };
}
