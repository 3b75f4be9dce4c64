import type { Operation, OperationMove, OperationStatus } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { hasRole, personBehind, type Principal } from '../access/principal.ts';
import { recordAudit } from '../audit/record.ts';
import { statement } from '../database/sql.ts';
import { ApiError, conflict } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { Idempotency } from '../receipts/idempotency.ts';
import { encode } from '../storage/codec.ts';
import { Clock, toRfc3339 } from '../time/clock.ts';
import { Commits } from '../write-path/commits.ts';
import { newsOf } from './inbox-item.ts';
import { findOperation, lockOperation, logOf, operationView, type OperationRow } from './operation-rows.ts';
import { OperationRunner } from './runner.ts';
import { requireSecondPerson } from './second-person.ts';

type Move = Exclude<OperationMove, 'propose'>;

interface Rule {
  from: OperationStatus[];
  to: OperationStatus;
  /** Throws if this caller may not. */
  check?(operation: OperationRow, caller: Principal): void;
}

function requireOwn({ proposer_id: proposer, author }: OperationRow, caller: Principal): void {
  const isOwn = caller.id === proposer || (author !== null && personBehind(caller) === author);
  if (isOwn || hasRole(caller, ['admin'])) return;
  throw new ApiError(403, 'FORBIDDEN', 'Only its proposer or an administrator may withdraw it. Reject it instead.');
}

const RULES: Record<Move, Rule> = {
  approve: { from: ['proposed'], to: 'running', check: requireSecondPerson },
  reject: { from: ['proposed'], to: 'rejected', check: requireSecondPerson },
  withdraw: { from: ['proposed'], to: 'withdrawn', check: requireOwn },
  pause: { from: ['running'], to: 'paused' },
  resume: { from: ['paused'], to: 'running' },
  stop: { from: ['running', 'paused'], to: 'stopped' },
};

const STANDING: Record<OperationStatus, string> = {
  proposed: 'It waits for approval: approve, reject or withdraw it.',
  running: 'It is running: pause or stop it.',
  paused: 'It is paused: resume or stop it.',
  completed: 'It has completed: see its results.',
  stopped: 'It was stopped: propose a new one for what is left.',
  rejected: 'It was rejected: propose a new one.',
  withdrawn: 'It was withdrawn: propose a new one.',
};

const MOVE = statement('UPDATE bulk_operation SET status = $2, ended_at = $3, log = $4 WHERE id = $1');

/** Takes an operation from one status to the next. */
@Injectable()
export class OperationMoves {
  constructor(
    private readonly idempotency: Idempotency,
    private readonly runner: OperationRunner,
    private readonly commits: Commits,
    private readonly clock: Clock,
  ) {}

  async make(move: Move, call: Call<`${Move}Operation`>): Promise<Operation> {
    const { namespace, principal, id, body } = call;
    const rule = RULES[move];
    const operation = await this.idempotency.once(call, async (_manager, sql) => {
      const before = await lockOperation(sql, namespace.id, id);
      rule.check?.(before, principal);
      if (!rule.from.includes(before.status)) {
        throw conflict('WRONG_OPERATION_STATUS', `You cannot ${move} operation ${id}. ${STANDING[before.status]}`);
      }
      const now = this.clock.now();
      const by = { id: principal.id, name: principal.name };
      const log = [...logOf(before), { move, by, at: toRfc3339(now), reason: body.reason ?? null }];
      const isOver = rule.to !== 'running' && rule.to !== 'paused';
      await sql.run(MOVE, id, rule.to, isOver ? toRfc3339(now) : null, encode('value', log));
      const view = operationView(await findOperation(sql, namespace.id, id), principal);
      await recordAudit(sql, call, now, {
        action: `bulk.${move}`,
        subject: { kind: 'operation', id },
        reason: body.reason,
        details: {
          type: view.action.type,
          total: view.total,
          done: view.counts.done,
          proposedBy: before.proposer_name,
        },
      });
      return view;
    });
    this.commits.emit('inbox', [newsOf(namespace.id, id)]);
    this.runner.wake();
    return operation;
  }
}
