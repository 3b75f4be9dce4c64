import { findWait } from '@millrace/engine';
import type { JsonObject } from '@millrace/feel';
import { Injectable } from '@nestjs/common';
import { auditOf, recordAudit } from '../audit/record.ts';
import { Database } from '../database/database.ts';
import { lockAll, statement, type Sql } from '../database/sql.ts';
import { conflict, type ApiError } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { Idempotency } from '../receipts/idempotency.ts';
import { ReceiptBook } from '../receipts/receipt-book.ts';
import { receiptForFollowUp, valueOf } from '../receipts/receipt.ts';
import { decode } from '../storage/codec.ts';
import { splitKey } from '../storage/keys.ts';
import { Clock } from '../time/clock.ts';
import type { Preparation, Request } from '../write-path/orders.ts';
import { keyInPath, requestOf } from '../write-path/requests.ts';
import { Writer } from '../write-path/writer.ts';
import { readUnmatched, REMOVE } from './unmatched.ts';

type Done = Record<string, never>;

const MAILBOX_OF = statement<{ mailbox: string }>('SELECT mailbox FROM message WHERE partition = $1 AND key = $2');

const PROCESS_OF = statement<{ id: string }>(
  'SELECT workflow_type AS id FROM instance WHERE partition = $1 AND key = $2',
);

const MARK_TAKEN = statement(
  'UPDATE message SET taken_by = taken_by || $3::text WHERE partition = $1 AND key = $2 AND $3 <> ALL(taken_by)',
);

const RECEIVER = statement<{ receiver: string | null }>(
  'SELECT receiver FROM unmatched_message WHERE partition = $1 AND key = $2 AND namespace_id = $3 FOR UPDATE',
);

const SET_RECEIVER = statement('UPDATE unmatched_message SET receiver = $3 WHERE partition = $1 AND key = $2');

function onItsWay(receiver: string): ApiError {
  const detail = `A delivery of this message to the subscription ${receiver} has begun. If the message stays listed, repeat that delivery or dismiss it.`;
  return conflict('ALREADY_DELIVERING', detail);
}

const delivery =
  (serial: number, variables: JsonObject, messageId: string | undefined): Preparation =>
  async (sql, copy) => {
    const channel = await copy.read(sql, (state) => findWait(state, 'subscription', serial)?.channel);
    if (channel === 'message') return { type: 'Deliver', serial, variables, messageId };
    const detail = `"${copy.workflowId}" does not wait for a message there any more. Look at the nearest matches again.`;
    throw conflict('NOT_WAITING', detail);
  };

/** What an operator can do about a message that matched nothing. */
@Injectable()
export class Redirections {
  constructor(
    private readonly database: Database,
    private readonly idempotency: Idempotency,
    private readonly writer: Writer,
    private readonly clock: Clock,
  ) {}

  /**
   * The message is first promised to its receiver, so that two operators cannot give it to two instances. It leaves the
   * list only after the instance has it, so a crash in between loses nothing.
   */
  async deliver(call: Call<'deliverUnmatchedMessage'>): Promise<Done> {
    const { partition } = keyInPath(call, 'message');
    const receiver = keyInPath({ ...call, id: call.body.subscription }, 'subscription');
    const receipt =
      call.receipt ?? receiptForFollowUp(call.id, `redirect ${call.namespace.id} ${call.body.subscription}`);
    const { next, hasPromised } = await this.database.transaction(async (sql) => {
      const [row] = await sql.run(RECEIVER, partition, call.id, call.namespace.id);
      const answer = (await ReceiptBook.open(sql, receiver.partition, [receipt])).firstAnswer(receipt);
      if (answer) return { next: answer, hasPromised: false };
      const request = await this.requestFor(sql, call);
      if (row?.receiver && row.receiver !== call.body.subscription) throw onItsWay(row.receiver);
      await sql.run(SET_RECEIVER, partition, call.id, call.body.subscription);
      return { next: request, hasPromised: !row?.receiver };
    });
    const outcome = 'order' in next ? await this.writer.attempt({ ...next, receipt }) : next;
    // An earlier promise stands, since that delivery may be the reason for this refusal.
    if ('refusal' in outcome && hasPromised)
      await this.database.transaction((sql) => sql.run(SET_RECEIVER, partition, call.id, null));
    valueOf(outcome);

    await this.database.transaction(async (sql) => {
      // If it is buffered, no other instance of that process may get it too.
      const [buffered] = await sql.run(MAILBOX_OF, partition, call.id);
      const [process] = await sql.run(PROCESS_OF, receiver.partition, receiver.instanceKey);
      if (buffered && process) {
        await lockAll(sql, [buffered.mailbox]);
        await sql.run(MARK_TAKEN, partition, call.id, process.id);
      }
      await sql.run(REMOVE, partition, [call.id]);
    });
    return {};
  }

  dismiss(call: Call<'dismissUnmatchedMessage'>): Promise<Done> {
    return this.idempotency.once(call, async (_, sql) => {
      const { key, name } = await readUnmatched(sql, call);
      await sql.run(REMOVE, splitKey(key).partition, [key]);
      const deed = {
        subject: { kind: 'message', id: name },
        reason: call.body.reason,
        details: { message: key },
      } as const;
      await recordAudit(sql, call, this.clock.now(), { action: 'message.dismiss', ...deed });
      return {};
    });
  }

  private async requestFor(sql: Sql, call: Call<'deliverUnmatchedMessage'>): Promise<Request> {
    const { key, name, messageId, variables: kept } = await readUnmatched(sql, call);
    const variables = call.body.variables ?? (kept && decode<JsonObject>('value', kept));
    if (!variables) {
      const detail = 'The variables of this message were too large to keep. Give `variables`, or publish it again.';
      throw conflict('VARIABLES_NOT_KEPT', detail);
    }
    const { instanceKey, serial } = splitKey(call.body.subscription);
    const command = delivery(serial, variables, messageId ?? undefined);
    return {
      ...requestOf(call, { kind: 'command', to: { instanceKey }, command, subject: 'subscription' }, call.body.reason),
      audit: auditOf(call.principal, 'instance.deliver', { name, message: key, edited: call.body.variables && true }),
    };
  }
}
