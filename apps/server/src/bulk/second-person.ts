import type { Operation } from '@millrace/api';
import type { Principal } from '../access/principal.ts';
import type { Bind } from '../database/query.ts';
import { ApiError } from '../http/api-error.ts';
import type { OperationRow } from './operation-rows.ts';

type Ties = Pick<OperationRow, 'proposer_id' | 'author' | 'substitute'>;
type Role = NonNullable<Operation['ownRole']>;

/** `standsInFor` are the usernames of those who are away now, and have named this person. */
export function roleIn(ties: Ties, username: string, standsInFor: readonly string[]): Role | null {
  if (username === ties.proposer_id) return 'proposer';
  if (username === ties.author) return 'keyMaker';
  return username === ties.substitute || standsInFor.some((away) => away === ties.author) ? 'substitute' : null;
}

export const ownRoleOf = (ties: Ties, { id, person }: Principal): Role | null =>
  roleIn(ties, id, person?.standsInFor.map(({ username }) => username) ?? []);

/** The same rule, as a condition on `bulk_operation`. */
export const isSecondPerson = (username: string, standsInFor: string[], bind: Bind): string =>
  `coalesce(author, '') <> ALL(${bind([username, ...standsInFor])}) AND substitute IS DISTINCT FROM ${bind(username)}`;

const TIES: Record<Role, string> = {
  proposer: 'You proposed this operation',
  keyMaker: 'You made the key that proposed this operation',
  substitute: 'You stand in for whoever proposed this operation, or did so then',
};

export function requireSecondPerson(ties: Ties, principal: Principal): void {
  const role = ownRoleOf(ties, principal);
  if (!role) return;
  const detail = `${TIES[role]}, so you cannot decide on it. Ask another operator or administrator.`;
  throw new ApiError(403, 'SECOND_PERSON_NEEDED', detail);
}
