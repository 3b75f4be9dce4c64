import { routeMessages } from '@millrace/engine';
import type { Namespace } from '../access/namespace.ts';
import type { StartEvent } from '../deployments/catalog.ts';
import type { Outgoing } from '../follow-ups/outbox.ts';
import { compareKeys } from '../storage/keys.ts';
import { must } from '../support/collections.ts';
import { deliveryLane, type Addressed, type Message, type Subscription } from './messages.sql.ts';
import { startBy } from './starting.ts';

/** What one transaction knows of one mailbox, while it holds its lock. */
export class Mailbox {
  readonly subscriptions: Subscription[] = [];
  readonly messages = new Map<string, Message>();
  /** For each process that a message with this key has started, the workflow that is still running. */
  readonly locks = new Map<string, string>();
  /** The processes whose lock has been taken or let go. */
  readonly changedLocks = new Set<string>();
  readonly changedMessages = new Set<Message>();
  /** Just published or just refused, so they may start an instance even with no time to live. */
  readonly fresh = new Set<Message>();
  startEvents: StartEvent[] = [];

  constructor(
    readonly id: string,
    readonly namespace: Namespace,
    readonly correlationKey: string,
  ) {}

  owns({ namespaceId, correlationKey }: Addressed): boolean {
    return namespaceId === this.namespace.id && correlationKey === this.correlationKey;
  }

  startsOf(name: string): StartEvent[] {
    return this.startEvents.filter((event) => event.kind === 'message' && event.name === name);
  }

  unlock(processId: string, holder: string): void {
    if (this.locks.get(processId) !== holder) return;
    this.locks.delete(processId);
    this.changedLocks.add(processId);
  }

  /** Reserves each message, oldest first, for those who can take it, and gives the follow-ups that deliver them. */
  route(now: number): Outgoing[] {
    const oldestFirst = [...this.messages.values()].sort(
      (one, other) => one.publishedAt - other.publishedAt || compareKeys(one.key, other.key),
    );
    return oldestFirst.flatMap((message) =>
      routeMessages({
        now,
        correlationKey: this.correlationKey,
        messages: [message],
        subscriptions: this.subscriptions.filter(({ name }) => name === message.name),
        starts: this.startsOf(message.name).map(({ definition }) => definition.processId),
        locked: [...this.locks.keys()],
        fresh: this.fresh.has(message) ? message : undefined,
      }).map(({ processId, subscription }) => {
        message.takenBy.push(processId);
        this.changedMessages.add(message);
        return subscription ? this.deliver(message, subscription) : this.start(message, processId);
      }),
    );
  }

  private deliver({ key, name, correlationKey, messageId }: Message, subscription: Subscription): Outgoing {
    subscription.busy = true;
    const { key: subscriptionKey, processId } = subscription;
    return {
      namespaceId: this.namespace.id,
      lane: deliveryLane(this.id, subscriptionKey),
      messageKey: key,
      errand: { kind: 'deliver', subscriptionKey, processId, name, correlationKey, messageId: messageId ?? undefined },
    };
  }

  private start(message: Message, processId: string): Outgoing {
    const event = this.startsOf(message.name).find(({ definition }) => definition.processId === processId);
    const start = startBy(message, must(event, 'start event'), this.correlationKey);
    if (this.correlationKey !== '') {
      this.locks.set(processId, start.errand.workflowId);
      this.changedLocks.add(processId);
    }
    return start;
  }
}
