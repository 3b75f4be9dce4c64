import { partitionOf, workflowName } from '../access/namespace.ts';
import { binaryArray } from '../database/arrays.ts';
import type { Sql } from '../database/sql.ts';
import { latestRuns } from '../instances/runs.ts';
import { distinct, groupBy, must } from '../support/collections.ts';
import { toRfc3339 } from '../time/clock.ts';
import type { Mailbox } from './mailbox.ts';
import * as statements from './messages.sql.ts';
import type { Message } from './messages.sql.ts';
import { noteUnmatched } from './unmatched.ts';

/** A message or signal that is not in the database yet. */
export interface NewMessage {
  message: Message;
  channel: 'message' | 'signal';
  variables: Buffer;
}

/** How many messages, and how many subscriptions, one transaction looks at for each name and process. */
export const ROUTING_WINDOW = 200;

/** Reads and writes the mailboxes of one transaction, all of them with each statement. */
export class MailboxStore {
  /** The highest position of a delivery that is on its way from these mailboxes. */
  lastPosition = 0;

  constructor(
    private readonly sql: Sql,
    private readonly partition: number,
    private readonly now: number,
    private readonly mailboxes: Map<string, Mailbox>,
  ) {}

  /** A delivery that ends between the two reads has closed its subscription, so none is taken for free wrongly. */
  async loadSubscriptions(): Promise<void> {
    const ids = [...this.mailboxes.keys()];
    const busy = await this.sql.runFor(ids, statements.BUSY_SUBSCRIPTIONS, this.partition, ids);
    for (const { position } of busy) this.lastPosition = Math.max(this.lastPosition, Number(position));
    const busyKeys = busy.map(({ key }) => key);
    const partitions = distinct([...this.mailboxes.values()].flatMap(({ namespace }) => namespace.partitions));
    const wanted = [ids, busyKeys, ROUTING_WINDOW, partitions];
    for (const row of await this.sql.runFor(ids, statements.FREE_SUBSCRIPTIONS, ...wanted)) {
      const mailbox = this.mailboxes.get(row.mailbox);
      if (mailbox?.owns(row)) mailbox.subscriptions.push(row);
    }
  }

  /** A lock whose holder has ended is let go here, since a caller may see that end before the follow-up has come. */
  async loadLocks(): Promise<void> {
    const ids = [...this.mailboxes.values()].filter(({ correlationKey }) => correlationKey !== '').map(({ id }) => id);
    const held = (await this.sql.runFor(ids, statements.START_LOCKS, this.partition, ids)).flatMap((lock) => {
      const mailbox = this.mailboxes.get(lock.mailbox);
      return mailbox?.namespace.id === lock.namespaceId ? [{ ...lock, mailbox }] : [];
    });
    for (const [partition, locks] of groupBy(held, (lock) => partitionOf(lock.mailbox.namespace, lock.workflowId))) {
      const holders = await latestRuns(this.sql, partition, locks);
      for (const { mailbox, processId, namespaceId, workflowId } of locks) {
        mailbox.locks.set(processId, workflowId);
        const status = holders.get(workflowName(namespaceId, workflowId))?.status ?? 'running';
        if (status !== 'running') mailbox.unlock(processId, workflowId);
      }
    }
  }

  async loadMessages(keys: string[]): Promise<void> {
    this.file(await this.sql.runFor(keys, statements.MESSAGES_BY_KEY, this.partition, keys));
  }

  /** The messages with these ids that have not expired. */
  findTwins(wanted: { mailbox: string; messageId: string }[]): Promise<Message[]> {
    const [mailboxes, ids] = [wanted.map(({ mailbox }) => mailbox), wanted.map(({ messageId }) => messageId)];
    return this.sql.runFor(wanted, statements.LIVING_TWINS, this.partition, mailboxes, ids, toRfc3339(this.now));
  }

  /** The buffered messages that a free subscription, or a process whose lock was let go, could take. */
  async loadWishedMessages(): Promise<void> {
    const mailboxes = [...this.mailboxes.values()];
    const wishes = mailboxes.flatMap(({ id, subscriptions, changedLocks }) => [
      ...[...groupBy(subscriptions, ({ name, processId }) => JSON.stringify([name, processId])).values()].map(
        ([oldest]) => {
          const { name, processId, since } = must(oldest, 'subscription');
          return { id, name, processId, since };
        },
      ),
      ...[...changedLocks].map((processId) => ({ id, name: null, processId, since: this.now })),
    ]);
    const columns = (['id', 'name', 'processId'] as const).map((column) => wishes.map((wish) => wish[column]));
    const times = wishes.map(({ since }) => toRfc3339(since));
    const waiting = mailboxes.flatMap(({ subscriptions }) => subscriptions.map(({ key }) => key));
    const values = [this.partition, ...columns, times, waiting, ROUTING_WINDOW];
    this.file(await this.sql.runFor(wishes, statements.WISHED_MESSAGES, ...values));
  }

  /** Of `added`, only those that `isKept` are stored for delivery. */
  async save(added: NewMessage[], isKept: (message: Message) => boolean): Promise<void> {
    const { sql, partition } = this;
    const mailboxes = [...this.mailboxes.values()];
    const isNew = new Set(added.map(({ message }) => message));
    const changed = mailboxes.flatMap(({ changedMessages }) => [...changedMessages].filter((one) => !isNew.has(one)));
    const locks = mailboxes.flatMap(({ id, namespace, correlationKey, locks: held, changedLocks }) =>
      [...changedLocks].map((process_id) => ({
        mailbox: id,
        namespace_id: namespace.id,
        process_id,
        correlation_key: correlationKey,
        workflow_id: held.get(process_id) ?? null,
      })),
    );
    const [taken, letGo] = [locks.filter((lock) => lock.workflow_id), locks.filter((lock) => !lock.workflow_id)];
    const published = added.filter(({ channel }) => channel === 'message');
    await Promise.all([
      this.insert(added.filter(({ message }) => isKept(message))),
      noteUnmatched(sql, partition, published, changed),
      ...[...groupBy(changed, ({ takenBy }) => JSON.stringify(takenBy)).values()].map((alike) => {
        const keys = alike.map(({ key }) => key);
        return sql.run(statements.SET_TAKEN_BY, partition, keys, alike[0]?.takenBy);
      }),
      statements.LOCK_STARTS.run(sql, partition, taken),
      ...letGo.map((lock) =>
        sql.run(statements.UNLOCK_START, partition, lock.mailbox, lock.namespace_id, lock.process_id),
      ),
    ]);
  }

  private async insert(added: NewMessage[]): Promise<void> {
    const rows = added.map(({ message, channel }) => ({
      ...message,
      channel,
      publishedAt: toRfc3339(message.publishedAt),
      expiresAt: toRfc3339(message.expiresAt),
    }));
    const payloads = added.map(({ variables }) => variables);
    await this.sql.runFor(
      rows,
      this.sql.isDistributed ? statements.INSERT_MESSAGES_ON_CITUS : statements.INSERT_MESSAGES,
      this.partition,
      JSON.stringify(rows),
      binaryArray('bytea', payloads),
    );
  }

  private file(messages: Message[]): void {
    for (const message of messages) {
      const mailbox = this.mailboxes.get(message.mailbox);
      if (mailbox?.owns(message) && !mailbox.messages.has(message.key)) mailbox.messages.set(message.key, message);
    }
  }
}
