import type { OperationResult } from '@millrace/api';
import { statement, type Sql } from '../database/sql.ts';
import { assignExcluded, Insert } from '../database/table.ts';
import type { Outcome } from '../receipts/receipt.ts';
import { encode } from '../storage/codec.ts';
import { groupBy, must } from '../support/collections.ts';

/** One entry of an operation's frozen list. */
export interface Item {
  position: number;
  partition: number;
  workflowId: string;
  instanceKey: string;
}

/** What the write path needs to know of an operation. */
export interface Mandate {
  id: string;
  /** As the history records it. */
  approvedBy?: string;
  /** The keys of those of these items, all of one partition, that are still what was selected. */
  fitting(sql: Sql, partition: number, instanceKeys: string[]): Promise<Set<string>>;
}

/** Makes a request of the write path the one go at an item. */
export interface Ticket {
  mandate: Mandate;
  item: Item;
}

// The share lock makes a pause wait for this commit. Neither statement waits: what is held stays for the next step.
const HOLD_RUNNING = statement<object>(
  `SELECT FROM bulk_operation WHERE id = $1 AND status = 'running' FOR SHARE SKIP LOCKED`,
);
const CLAIM = statement<{ position: number }>(`
  SELECT position FROM bulk_item
  WHERE partition = $1 AND operation_id = $2 AND position = ANY($3::integer[]) AND result = 'pending'
  FOR NO KEY UPDATE SKIP LOCKED`);

const PUT_RESULTS = new Insert(
  'bulk_item',
  {
    operation_id: 'bigint',
    position: 'integer',
    workflow_id: 'text',
    instance_key: 'bigint',
    result: 'text',
    at: 'timestamptz',
    outcome: 'bytea',
  },
  `ON CONFLICT (operation_id, position, partition) DO UPDATE SET ${assignExcluded(['result', 'at', 'outcome'])}
    WHERE bulk_item.result = 'pending'`,
);

export const NO_LONGER_MATCHES = {
  status: 409,
  code: 'NO_LONGER_MATCHES',
  detail: 'It no longer matches the filter, so it was left alone. If it still needs the action, propose that anew.',
};

const LEFT_ALONE: Outcome = { value: {} };

function resultOf(outcome: Outcome): OperationResult {
  if ('value' in outcome) return 'done';
  if (outcome.refusal.code === NO_LONGER_MATCHES.code) return 'skipped';
  return outcome.refusal.status >= 500 || outcome.setAside !== undefined ? 'failed' : 'refused';
}

/** An item that has a result keeps it. */
export function storeResults(
  sql: Sql,
  partition: number,
  now: number,
  results: { operationId: string; item: Item; outcome: Outcome }[],
): Promise<void> {
  const rows = results.map(({ operationId, item, outcome }) => ({
    operation_id: operationId,
    position: item.position,
    workflow_id: item.workflowId,
    instance_key: item.instanceKey,
    result: resultOf(outcome),
    at: now,
    outcome: encode('receipt', outcome),
  }));
  return PUT_RESULTS.run(sql, partition, rows);
}

/**
 * The items that one batch acts on. Each is locked while it has no result, and gets its result in the same commit as
 * its command. That is all that "once" rests on: it needs no receipt, and holds however many nodes work on the list.
 */
export class ItemBook {
  private readonly claimed = new Set<Ticket>();
  private readonly unfit = new Set<Ticket>();

  /** It must come between the loading of the instances and their version check, which then covers `fitting` too. */
  async claim(sql: Sql, partition: number, tickets: Ticket[]): Promise<void> {
    for (const some of groupBy(tickets, (ticket) => ticket.mandate.id).values()) {
      const { mandate } = must(some[0], 'ticket');
      const [positions, keys] = [some.map(({ item }) => item.position), some.map(({ item }) => item.instanceKey)];
      if ((await sql.run(HOLD_RUNNING, mandate.id)).length === 0) continue;
      const [rows, fitting] = await Promise.all([
        sql.run(CLAIM, partition, mandate.id, positions),
        mandate.fitting(sql, partition, keys),
      ]);
      const pending = new Set(rows.map(({ position }) => position));
      for (const ticket of some) {
        // A turn that was overtaken may bring an item to the same batch as its successor, where no lock parts them.
        if (pending.delete(ticket.item.position)) this.claimed.add(ticket);
        if (!fitting.has(ticket.item.instanceKey)) this.unfit.add(ticket);
      }
    }
  }

  /** The answer to a request that must not be carried out; nothing for any other. */
  answerInstead(ticket: Ticket | undefined): Outcome | undefined {
    if (!ticket) return undefined;
    if (!this.claimed.has(ticket)) return LEFT_ALONE;
    return this.unfit.has(ticket) ? { refusal: NO_LONGER_MATCHES } : undefined;
  }

  store(sql: Sql, partition: number, now: number, answers: { ticket?: Ticket; outcome: Outcome }[]): Promise<void> {
    const results = answers.flatMap(({ ticket, outcome }) =>
      ticket && this.claimed.has(ticket) ? { operationId: ticket.mandate.id, item: ticket.item, outcome } : [],
    );
    return storeResults(sql, partition, now, results);
  }
}
