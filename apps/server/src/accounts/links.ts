import type { SignInLink } from '@millrace/api';
import { statement, type Sql } from '../database/sql.ts';
import { must } from '../support/collections.ts';
import { milliseconds } from './accounts.sql.ts';
import { newToken } from './tokens.ts';

const INSERT = statement<{ expires_at: Date }>(`
  INSERT INTO sign_in_link (hash, namespace_id, username, opens_demo, expires_at)
  VALUES ($1, $2, $3, $4, now() + ${milliseconds('$5')}) RETURNING expires_at`);

export interface LinkOrder {
  namespace: { id: number; name: string };
  username: string;
  origin: string;
  lifeMs: number;
  opensDemo?: boolean;
}

/** The token is in the fragment, which a browser sends to no server, proxy or log. */
export async function makeLink(sql: Sql, order: LinkOrder): Promise<SignInLink> {
  const { namespace, username, origin, lifeMs, opensDemo = false } = order;
  const { token, hash } = newToken();
  const [row] = await sql.run(INSERT, hash, namespace.id, username, opensDemo, lifeMs);
  const base = namespace.name === 'default' ? '' : `/n/${namespace.name}`;
  const expiresAt = must(row, 'link').expires_at.toISOString();
  return { url: `${origin}${base}/sign-in#token=${token}`, token, expiresAt };
}
