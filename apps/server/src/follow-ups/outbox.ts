import type { Action } from '@millrace/engine';
import type { Sql } from '../database/sql.ts';
import { Insert } from '../database/table.ts';
import { encode } from '../storage/codec.ts';
import type { KeySource } from '../storage/key-source.ts';
import { distinct } from '../support/collections.ts';

/** Takes a message to the subscription that it is reserved for. */
export interface DeliverErrand {
  kind: 'deliver';
  subscriptionKey: string;
  processId: string;
  name: string;
  correlationKey: string;
  messageId?: string;
}

/** Takes a signal to some of those who were waiting for it. */
export interface SignalErrand {
  kind: 'signal';
  subscriptionKeys: string[];
  /** The follow-up that it was split off from, whose receipts it shares. */
  partOf?: string;
}

export type Errand = Action | DeliverErrand | SignalErrand;

/** What a follow-up stores. */
export interface Envelope {
  /** The workflow that asked for it. */
  sender?: string;
  errand: Errand;
}

export interface Outgoing extends Envelope {
  namespaceId: number;
  lane: string;
  /** The message or signal whose variables it carries. */
  messageKey?: string;
}

const INSERT = new Insert('follow_up', {
  key: 'bigint',
  namespace_id: 'integer',
  lane: 'text',
  position: 'bigint',
  message_key: 'bigint',
  created_at: 'timestamptz',
  body: 'bytea',
});

/** The follow-ups of one lane are carried out in the order of their positions. */
type Placed = Outgoing & { position: number };

/** The follow-ups of one transaction. */
export class Outbox {
  private readonly outgoing: Placed[] = [];

  constructor(
    private readonly partition: number,
    private readonly now: number,
    private readonly keys: Pick<KeySource, 'next'>,
  ) {}

  get lanes(): string[] {
    return distinct(this.outgoing.map(({ lane }) => lane));
  }

  add(followUp: Placed): void {
    this.outgoing.push(followUp);
  }

  async store(sql: Sql): Promise<void> {
    const rows = [];
    for (const { namespaceId, lane, position, messageKey = null, ...envelope } of this.outgoing) {
      const key = await this.keys.next(sql, this.partition);
      const place = { key, namespace_id: namespaceId, lane, position };
      rows.push({ ...place, message_key: messageKey, created_at: this.now, body: encode('followUp', envelope) });
    }
    await INSERT.run(sql, this.partition, rows);
  }
}
