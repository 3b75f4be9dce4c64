import { routeMessages, type RoutableMessage, type RoutableSubscription } from '@millrace/engine';
import type { JsonObject } from '@millrace/feel';
import type { OpenWait } from './instances.ts';
import type { StartEvent } from './start-events.ts';

export interface Publication {
  name: string;
  correlationKey: string;
  messageId?: string;
  variables: JsonObject;
}

interface Message extends Publication, RoutableMessage {
  /** Deliveries that are on their way. Each may yet be refused, so the message is kept. */
  pending: number;
}

interface Subscription extends RoutableSubscription {
  open: OpenWait<'subscription'>;
}

/** What the messages need of their host. */
export interface Receivers {
  now(): number;
  subscriptions(name: string, correlationKey: string): OpenWait<'subscription'>[];
  startEvents(name: string): StartEvent[];
  /** Later calls `done`, with whether the instance took the message. */
  deliver(to: OpenWait<'subscription'>, message: Publication, done: (accepted: boolean) => void): void;
  start(at: StartEvent, message: Publication): void;
}

/** Buffered messages, and the locks that allow one instance for each process and correlation key. */
export class Messages {
  private readonly byKey = new Map<string, Message[]>();
  private readonly locks = new Map<string, Set<string>>();
  private readonly busy = new Set<string>();
  private readonly receivers: Receivers;

  constructor(receivers: Receivers) {
    this.receivers = receivers;
  }

  publish(publication: Publication, expiresAt: number): void {
    const { name, correlationKey, messageId } = publication;
    const now = this.receivers.now();
    const kept = this.kept(correlationKey);
    const isTwin = (other: Message): boolean =>
      other.name === name && other.messageId === messageId && other.expiresAt > now;
    if (messageId !== undefined && kept.some(isTwin)) return;

    const message: Message = {
      ...publication,
      expiresAt,
      takenBy: [],
      startable: this.receivers.startEvents(name).map(({ processId }) => processId),
      ...(expiresAt <= now && { audience: this.receivers.subscriptions(name, correlationKey).map(({ key }) => key) }),
      pending: 0,
    };
    this.byKey.set(correlationKey, [...kept, message]);
    this.match(name, correlationKey, message);
  }

  match(name: string, correlationKey: string, fresh?: Message): void {
    const messages = this.kept(correlationKey, fresh).filter((message) => message.name === name);
    if (messages.length > 0) this.route(name, correlationKey, messages, fresh);
  }

  /** The oldest message that may start the process does so, whatever its name. */
  unlock(processId: string, correlationKey: string): void {
    this.locks.get(correlationKey)?.delete(processId);
    for (const { name, takenBy } of this.kept(correlationKey)) {
      if (this.locks.get(correlationKey)?.has(processId)) return;
      if (!takenBy.includes(processId)) this.match(name, correlationKey);
    }
  }

  private kept(correlationKey: string, fresh?: Message): Message[] {
    const now = this.receivers.now();
    const messages = this.byKey.get(correlationKey) ?? [];
    return messages.filter((message) => message === fresh || message.pending > 0 || message.expiresAt > now);
  }

  private route(name: string, correlationKey: string, messages: Message[], fresh?: Message): void {
    const starts = this.receivers.startEvents(name);
    const locked = this.locks.get(correlationKey) ?? new Set<string>();
    const deliveries = routeMessages({
      now: this.receivers.now(),
      correlationKey,
      messages,
      subscriptions: this.receivers.subscriptions(name, correlationKey).map((open) => this.routable(open)),
      starts: starts.map(({ processId }) => processId),
      locked: [...locked],
      fresh,
    });
    for (const { message, processId, subscription } of deliveries) {
      message.takenBy.push(processId);
      const start = starts.find((event) => event.processId === processId);
      if (subscription) this.deliver(message, subscription);
      else if (start) {
        if (correlationKey !== '') this.locks.set(correlationKey, locked.add(processId));
        this.receivers.start(start, message);
      }
    }
  }

  private routable(open: OpenWait<'subscription'>): Subscription {
    const { key, instance, wait } = open;
    const { since, repeats } = wait;
    return { key, processId: instance.process.id, since, repeats, busy: this.busy.has(key), open };
  }

  private deliver(message: Message, { key, processId, open }: Subscription): void {
    this.busy.add(key);
    message.pending++;
    this.receivers.deliver(open, message, (accepted) => {
      this.busy.delete(key);
      message.pending--;
      if (accepted) return;
      message.takenBy = message.takenBy.filter((id) => id !== processId);
      this.match(message.name, message.correlationKey, message);
    });
  }
}
