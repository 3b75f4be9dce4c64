/** What routing needs to know of a published message. All messages in one call share a name and a correlation key. */
export interface RoutableMessage {
  expiresAt: number;
  /** The processes that have it, or to which it is on its way. */
  takenBy: string[];
  /** The processes that had a start event for it when it was published. */
  startable: string[];
  /** Without a time to live: the keys of the subscriptions that were open when it was published. */
  audience?: string[];
}

export interface RoutableSubscription {
  key: string;
  processId: string;
  since: number;
  repeats: boolean;
  /** A message is already on its way to it. */
  busy: boolean;
}

export interface Mailbox<Message, Subscription> {
  now: number;
  correlationKey: string;
  /** Oldest first. */
  messages: Message[];
  /** Oldest first. */
  subscriptions: Subscription[];
  /** The processes whose latest version has a start event for this name. */
  starts: string[];
  /** The processes that have a running instance which a message with this key started. */
  locked: string[];
  /** The message that was just published, or just refused. It may start an instance even with no time to live. */
  fresh?: Message;
}

/** To a subscription or, without one, to the process's start event. */
export interface Delivery<Message, Subscription> {
  message: Message;
  processId: string;
  subscription?: Subscription;
}

const wasWaiting = (message: RoutableMessage, { key, since }: RoutableSubscription): boolean =>
  message.audience ? message.audience.includes(key) : since < message.expiresAt;

/**
 * Pairs messages with receivers. A message reaches at most one instance of each process, and a waiting instance comes
 * before a new one. The host must then add each process to its message's `takenBy`, and lock each start that has a key.
 */
export function routeMessages<Message extends RoutableMessage, Subscription extends RoutableSubscription>(
  mailbox: Mailbox<Message, Subscription>,
): Delivery<Message, Subscription>[] {
  const deliveries: Delivery<Message, Subscription>[] = [];
  const free = new Set(mailbox.subscriptions.filter(({ busy, repeats }) => repeats || !busy));
  const locked = new Set(mailbox.locked);
  for (const message of mailbox.messages) {
    const taken = new Set(message.takenBy);
    for (const subscription of free) {
      if (taken.has(subscription.processId) || !wasWaiting(message, subscription)) continue;
      deliveries.push({ message, processId: subscription.processId, subscription });
      taken.add(subscription.processId);
      if (!subscription.repeats) free.delete(subscription);
    }
    if (message !== mailbox.fresh && message.expiresAt <= mailbox.now) continue;
    for (const processId of message.startable) {
      if (taken.has(processId) || locked.has(processId) || !mailbox.starts.includes(processId)) continue;
      deliveries.push({ message, processId });
      if (mailbox.correlationKey !== '') locked.add(processId);
    }
  }
  return deliveries;
}
