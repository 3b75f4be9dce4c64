import { randomBytes } from 'node:crypto';
import type { ResponseOf, Started } from '@millrace/api';
import { canWithdraw, type Who } from '@millrace/engine';
import { checkSubmission } from '@millrace/forms';
import { Injectable } from '@nestjs/common';
import { partitionOf } from '../access/namespace.ts';
import { Database } from '../database/database.ts';
import type { Sql } from '../database/sql.ts';
import { conflict } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { FormRefused } from '../http/form-refused.ts';
import { whoOf } from '../inbox/actors.ts';
import { Places } from '../inbox/cases/places.ts';
import { ReceiptBook } from '../receipts/receipt-book.ts';
import { valueOf, type Outcome } from '../receipts/receipt.ts';
import { Clock } from '../time/clock.ts';
import type { Preparation, StartOrder } from '../write-path/orders.ts';
import { requestOf } from '../write-path/requests.ts';
import { Writer } from '../write-path/writer.ts';
import { RequestTypes } from './request-types.ts';

const ID_BYTES = 8;
const MAX_PREFIX_LENGTH = 100;

/** A repeat gets the same id, and so the same partition, where its receipt is. */
function workflowIdOf({ body, receipt }: Call<'makeRequest'>): string {
  const suffix = receipt?.id.slice(0, 2 * ID_BYTES) ?? randomBytes(ID_BYTES).toString('hex');
  return `${body.workflowType.slice(0, MAX_PREFIX_LENGTH)}-${suffix}`;
}

/** An operator may cancel past a point of no return, and then deal with what is left. A requester may not. */
const cancelInTime =
  (by: Who): Preparation =>
  async (sql, copy) => {
    const isTooLate = await copy.read(
      sql,
      (state) => state.status === 'running' && !state.ending && !canWithdraw(state),
    );
    if (!isTooLate) return { type: 'Cancel', by };
    const detail =
      'A step that cannot be undone has begun, so this can no longer be withdrawn. Ask an operator for help.';
    throw conflict('TOO_LATE_TO_WITHDRAW', detail);
  };

@Injectable()
export class RequestsService {
  constructor(
    private readonly database: Database,
    private readonly types: RequestTypes,
    private readonly places: Places,
    private readonly writer: Writer,
    private readonly clock: Clock,
  ) {}

  async make(call: Call<'makeRequest'>): Promise<ResponseOf<'makeRequest'>> {
    const { namespace, receipt } = call;
    const workflowId = workflowIdOf(call);
    // A repeat gets its first answer, even if the form has changed since and would now refuse it.
    const next = await this.database.transaction(async (sql) => {
      const book = await ReceiptBook.open(sql, partitionOf(namespace, workflowId), [receipt]);
      return (book.firstAnswer(receipt) as Outcome<Started> | undefined) ?? this.orderFor(sql, call, workflowId);
    });
    const started = 'kind' in next ? await this.writer.submit<Started>(requestOf(call, next)) : valueOf(next);
    return { key: started.executionId, workflowId };
  }

  async withdraw(call: Call<'withdrawRequest'>): Promise<ResponseOf<'withdrawRequest'>> {
    const { copy } = await this.database.snapshot((sql) => this.places.ofKind(sql, call, 'request'));
    // By key, not by id: someone else may have started a later run under the same id.
    return this.writer.submit(
      requestOf(
        call,
        { kind: 'command', to: { instanceKey: copy.key }, command: cancelInTime(whoOf(call.principal)) },
        call.body.reason,
      ),
    );
  }

  private async orderFor(sql: Sql, call: Call<'makeRequest'>, workflowId: string): Promise<StartOrder> {
    const { workflowType, version, variables: submitted } = call.body;
    const { definition, form } = await this.types.find(sql, call, workflowType, workflowId, version);
    if (version !== undefined && version !== definition.version) {
      throw conflict(
        'STALE_VERSION',
        'This request has changed since you opened it. Check the form again, then send it.',
      );
    }
    const { variables, problems } = checkSubmission(form, {}, submitted, { now: this.clock.now() });
    if (problems.length > 0) throw new FormRefused(problems);
    const settings = { taskQueue: 'default', idPolicy: 'rejectDuplicate', starter: whoOf(call.principal) } as const;
    return { kind: 'start', workflowId, definition, variables, ...settings };
  }
}
