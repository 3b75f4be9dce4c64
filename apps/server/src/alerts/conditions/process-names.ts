import { statement } from '../../database/sql.ts';
import { oneLine } from '../../mail/compose.ts';
import type { Scene } from './scene.ts';

const NAMES = statement<{ id: string; name: string | null }>(`
  SELECT DISTINCT ON (id) id, name FROM definition
  WHERE namespace_id = $1 AND kind = 'process' AND id = ANY($2::text[]) ORDER BY id, version DESC`);

/** Gives what the latest version of each is called. */
export async function processNames({ sql, namespaceId }: Scene, ids: string[]): Promise<(id: string) => string> {
  const names = new Map((await sql.runFor(ids, NAMES, namespaceId, ids)).map(({ id, name }) => [id, name]));
  return (id) => oneLine(names.get(id) || id);
}
