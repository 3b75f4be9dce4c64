import type { InstanceAction, Operation, OperationShare, OperationStatus } from '@millrace/api';
import type { Namespace } from '../access/namespace.ts';
import type { Principal } from '../access/principal.ts';
import { statement, type Sql } from '../database/sql.ts';
import { notFound, type ApiError } from '../http/api-error.ts';
import { decode } from '../storage/codec.ts';
import { isKey } from '../storage/keys.ts';
import { must } from '../support/collections.ts';
import { LARGEST_STEP } from './pace.ts';
import { ownRoleOf } from './second-person.ts';

export interface Plan {
  filter: string;
  action: InstanceAction;
  cause: Operation['cause'];
}

export const RESULTS = ['done', 'skipped', 'refused', 'failed'] as const;

export interface OperationRow extends Record<(typeof RESULTS)[number], number> {
  id: string;
  namespace_id: number;
  status: OperationStatus;
  plan: Buffer;
  reason: string;
  rate: number;
  total: number;
  settled: number;
  processes: OperationShare[];
  proposer_id: string;
  proposer_name: string;
  author: string | null;
  substitute: string | null;
  proposed_at: Date;
  ended_at: Date | null;
  log: Buffer;
}

type Counts = Record<(typeof RESULTS)[number] | 'pending', number>;

/** Counts the results of the operation $1 in the $3 items after the position $2. */
export const STEP_COUNTS = statement<Counts>(`
  SELECT ${[...RESULTS, 'pending'].map((result) => `count(*) FILTER (WHERE result = '${result}')::integer AS ${result}`).join(', ')}
  FROM bulk_item WHERE operation_id = $1 AND position > $2 AND position <= $2 + $3`);

/** Their counts lack the step that has not been settled yet: see `withExactCounts`. */
export const OPERATIONS = `
  SELECT id, namespace_id, status, plan, reason, rate, total, processes, proposer_id, proposer_name, author, substitute,
    proposed_at, ended_at, log, settled, ${RESULTS.join(', ')}
  FROM bulk_operation`;

const UNDER_WAY: OperationStatus[] = ['running', 'paused', 'stopped'];

export async function withExactCounts(sql: Sql, row: OperationRow): Promise<OperationRow> {
  if (!UNDER_WAY.includes(row.status)) return row;
  const step = must((await sql.run(STEP_COUNTS, row.id, row.settled, LARGEST_STEP))[0], 'counts');
  return { ...row, ...Object.fromEntries(RESULTS.map((result) => [result, row[result] + step[result]])) };
}

const FIND = statement<OperationRow>(`${OPERATIONS} WHERE id = $1 AND namespace_id = $2`);
const LOCK = statement('SELECT FROM bulk_operation WHERE id = $1 AND namespace_id = $2 FOR NO KEY UPDATE');

const unknownOperation = (): ApiError =>
  notFound('OPERATION_NOT_FOUND', 'No bulk operation of this namespace has that id. List the operations to find it.');

export async function findOperation(sql: Sql, namespaceId: Namespace['id'], id: string): Promise<OperationRow> {
  const [row] = isKey(id) ? await sql.run(FIND, id, namespaceId) : [];
  if (!row) throw unknownOperation();
  return withExactCounts(sql, row);
}

/** Waits for the commits that are acting on its items, and keeps further ones from beginning. */
export async function lockOperation(sql: Sql, namespaceId: Namespace['id'], id: string): Promise<OperationRow> {
  if (isKey(id)) await sql.run(LOCK, id, namespaceId);
  return findOperation(sql, namespaceId, id);
}

export const planOf = (row: OperationRow): Plan => decode('value', row.plan);
export const logOf = (row: OperationRow): Operation['log'] => decode('value', row.log);
export const approverOf = (row: OperationRow): Operation['approvedBy'] =>
  logOf(row).find(({ move }) => move === 'approve')?.by ?? null;

/** As whom its action is tried and done. */
export const proposerOf = (row: OperationRow): Principal => ({
  id: row.proposer_id,
  name: row.proposer_name,
  roles: ['operator'],
  namespaceId: row.namespace_id,
  madeBy: row.author ?? undefined,
});

export function operationView(row: OperationRow, caller: Principal): Operation {
  const { id, status, reason, rate, total, processes, done, skipped, refused, failed } = row;
  return {
    id,
    status,
    ...planOf(row),
    reason,
    rate,
    total,
    processes,
    counts: { pending: total - done - skipped - refused - failed, done, skipped, refused, failed },
    proposedBy: { id: row.proposer_id, name: row.proposer_name },
    proposedAt: row.proposed_at.toISOString(),
    approvedBy: approverOf(row),
    endedAt: row.ended_at?.toISOString() ?? null,
    log: logOf(row),
    ownRole: ownRoleOf(row, caller),
  };
}
