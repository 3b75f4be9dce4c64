import { randomUUID } from 'node:crypto';
import type { Sent } from '@millrace/api';
import type { BroadcastAction } from '@millrace/engine';
import type { Sql } from '../database/sql.ts';
import type { Catalogs } from '../deployments/catalog.ts';
import { Outbox, type Outgoing } from '../follow-ups/outbox.ts';
import { conflict } from '../http/api-error.ts';
import { ReceiptBook } from '../receipts/receipt-book.ts';
import { outcomeOf, type Outcome } from '../receipts/receipt.ts';
import { encode } from '../storage/codec.ts';
import type { KeySource } from '../storage/key-source.ts';
import { splitKey } from '../storage/keys.ts';
import { chunksOf, distinct, groupBy, must } from '../support/collections.ts';
import { MailboxStore, ROUTING_WINDOW, type NewMessage } from './mailbox-store.ts';
import { Mailbox } from './mailbox.ts';
import { SIGNAL_SUBSCRIPTIONS, type Message } from './messages.sql.ts';
import { mailboxFor, type Posting, type Publish } from './operations.ts';
import { avoidTakenIds, startBy } from './starting.ts';

export interface Sorted {
  outcome: Outcome<Sent | null>;
  /** The lanes that carry what was posted. */
  lanes: string[];
}

const SUBSCRIPTIONS_PER_FOLLOW_UP = 500;

/** One transaction of the post office: under the mailboxes' locks, it adds what is posted, and routes what it can. */
export class Sorting {
  readonly outbox: Outbox;
  private readonly mailboxes = new Map<string, Mailbox>();
  private readonly store: MailboxStore;
  private readonly added: NewMessage[] = [];
  private readonly outgoing: Outgoing[] = [];
  private twins: Message[] = [];

  constructor(
    private readonly sql: Sql,
    private readonly partition: number,
    private readonly now: number,
    private readonly keys: KeySource,
    private readonly catalogs: Catalogs,
  ) {
    this.outbox = new Outbox(partition, now, keys);
    this.store = new MailboxStore(sql, partition, now, this.mailboxes);
  }

  async run(postings: Posting[]): Promise<Sorted[]> {
    const { sql, partition, now } = this;
    const receipts = postings.map(({ receipt }) => receipt);
    const sending = postings.filter(({ operation }) => operation.kind === 'publish' || operation.kind === 'broadcast');
    const elsewhere = distinct(sending.map(({ namespace }) => namespace)).flatMap(({ partitions }) => partitions);
    const [book] = await Promise.all([ReceiptBook.open(sql, partition, receipts, elsewhere), this.load(postings)]);

    const outcomes: Sorted['outcome'][] = [];
    for (const posting of postings) {
      const repeat = book.firstAnswer(posting.receipt) as Sorted['outcome'] | undefined;
      outcomes.push(repeat ?? (await outcomeOf(() => this.take(posting))));
    }
    await this.store.loadWishedMessages();
    for (const mailbox of this.mailboxes.values()) this.route(mailbox);
    await avoidTakenIds(sql, this.outgoing, [...this.mailboxes.values()]);

    const byMessage = groupBy(this.outgoing, ({ messageKey }) => messageKey);
    const sorted = outcomes.map((outcome, index): Sorted => {
      const sent = 'value' in outcome ? outcome.value : null;
      const carriers = (sent && byMessage.get(sent.key)) ?? [];
      // A repeat keeps its first answer, though this batch may find its message a subscriber.
      if (sent && !book.firstAnswer(receipts[index]))
        for (const { errand } of carriers)
          sent.recipients += errand.kind === 'signal' ? errand.subscriptionKeys.length : 1;
      return { outcome, lanes: distinct(carriers.map(({ lane }) => lane)) };
    });
    for (const followUp of this.outgoing) this.outbox.add({ ...followUp, position: ++this.store.lastPosition });
    const answers = sorted.map(({ outcome }, index) => ({ receipt: receipts[index], outcome }));
    await Promise.all([
      // With no time to live and no one to take it, a message is only listed as unmatched.
      this.store.save(this.added, ({ expiresAt, key }) => expiresAt > now || byMessage.has(key)),
      this.outbox.store(sql),
      book.store(sql, partition, now, answers),
    ]);
    return sorted;
  }

  private async load(postings: Posting[]): Promise<void> {
    const namespaceIds = postings.map(({ namespace }) => namespace.id);
    const catalogs = await this.catalogs.current(this.sql, namespaceIds);
    for (const posting of postings) {
      const { namespace, operation } = posting;
      const id = mailboxFor(posting);
      const mailbox = new Mailbox(id, namespace, operation.kind === 'broadcast' ? '' : operation.correlationKey);
      mailbox.startEvents = await must(catalogs.get(namespace.id), 'namespace').startEvents(this.sql);
      this.mailboxes.set(id, mailbox);
    }
    const released = postings.flatMap(({ operation }) => (operation.kind === 'release' ? [operation.messageKey] : []));
    const withIds = postings.flatMap((posting) => {
      const messageId = posting.operation.kind === 'publish' ? posting.operation.messageId : undefined;
      return messageId === undefined ? [] : [{ mailbox: mailboxFor(posting), messageId }];
    });
    const { store } = this;
    [this.twins] = await Promise.all([
      store.findTwins(withIds),
      store.loadSubscriptions(),
      store.loadLocks(),
      store.loadMessages(released),
    ]);
  }

  private async take(posting: Posting): Promise<Sent | null> {
    const mailbox = must(this.mailboxes.get(mailboxFor(posting)), 'mailbox');
    const { operation, receipt } = posting;
    if (operation.kind === 'publish') return this.publish(mailbox, operation, receipt?.id);
    if (operation.kind === 'broadcast') return this.broadcast(mailbox, operation, operation.origin ?? receipt?.id);
    if (operation.kind === 'unlock') mailbox.unlock(operation.processId, operation.holder);
    const refused = operation.kind === 'release' && mailbox.messages.get(operation.messageKey);
    if (refused) {
      refused.takenBy = refused.takenBy.filter((processId) => processId !== operation.processId);
      mailbox.changedMessages.add(refused);
      mailbox.fresh.add(refused);
    }
    return null;
  }

  private async publish(
    mailbox: Mailbox,
    { name, ttlMs, messageId, variables }: Publish,
    origin?: string,
  ): Promise<Sent> {
    if (this.twins.some((twin) => twin.messageId === messageId && twin.name === name && mailbox.owns(twin))) {
      const detail = `A message "${name}" with this key and the id "${messageId}" was published already, and has not expired.`;
      throw conflict(
        'MESSAGE_EXISTS',
        `${detail} Nothing more needs to be done, unless it is another message: then change the id.`,
      );
    }
    const message = await this.add(mailbox, 'message', name, variables, origin);
    message.messageId = messageId ?? null;
    message.expiresAt += ttlMs;
    message.startable = distinct(mailbox.startsOf(name).map(({ definition }) => definition.processId));
    if (ttlMs === 0) message.audience = mailbox.subscriptions.filter((one) => one.name === name).map(({ key }) => key);
    else if (messageId !== undefined) this.twins.push(message);
    mailbox.messages.set(message.key, message);
    mailbox.fresh.add(message);
    return { key: message.key, recipients: 0 };
  }

  private async broadcast(
    mailbox: Mailbox,
    { name, variables, thrower }: BroadcastAction,
    origin?: string,
  ): Promise<Sent> {
    const namespaceId = mailbox.namespace.id;
    const signal = await this.add(mailbox, 'signal', name, variables, origin);
    const messageKey = signal.key;
    const waiting = (await this.sql.run(SIGNAL_SUBSCRIPTIONS, mailbox.id, namespaceId, name)).flatMap(({ key }) => {
      const { instanceKey, serial } = splitKey(key);
      return instanceKey === thrower?.instanceKey && serial > thrower.lastSerial ? [] : [key];
    });
    for (const subscriptionKeys of chunksOf(waiting, SUBSCRIPTIONS_PER_FOLLOW_UP)) {
      this.outgoing.push({
        namespaceId,
        lane: `signal:${messageKey}`,
        messageKey,
        errand: { kind: 'signal', subscriptionKeys },
      });
    }
    for (const event of mailbox.startEvents) {
      if (event.kind === 'signal' && event.name === name) this.outgoing.push(startBy(signal, event));
    }
    return { key: messageKey, recipients: 0 };
  }

  private async add(
    mailbox: Mailbox,
    channel: NewMessage['channel'],
    name: string,
    variables: object,
    origin: string = randomUUID(),
  ): Promise<Message> {
    const message = {
      key: await this.keys.next(this.sql, this.partition),
      origin,
      mailbox: mailbox.id,
      namespaceId: mailbox.namespace.id,
      correlationKey: mailbox.correlationKey,
      name,
      messageId: null,
      publishedAt: this.now,
      expiresAt: this.now,
      takenBy: [],
      startable: [],
    };
    this.added.push({ message, channel, variables: encode('value', variables) });
    return message;
  }

  private route(mailbox: Mailbox): void {
    const deliveries = mailbox.route(this.now);
    for (const delivery of deliveries) this.outgoing.push(delivery);
    const name = mailbox.subscriptions[0]?.name;
    if (deliveries.length < ROUTING_WINDOW || name === undefined) return;
    // There may be more beyond what was looked at.
    const errand = { kind: 'match', name, correlationKey: mailbox.correlationKey } as const;
    this.outgoing.push({ namespaceId: mailbox.namespace.id, lane: `match:${mailbox.id}`, errand });
  }
}
