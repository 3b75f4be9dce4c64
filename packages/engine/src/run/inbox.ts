import type { JsonObject } from '@millrace/feel';
import { openWaits, type InstanceState } from '../state/instance.ts';
import { partNames, readPart } from '../state/parts.ts';
import type { SubscriptionWait } from '../state/waits.ts';
import { fire } from './firing.ts';
import { about, type Run } from './run.ts';

// Messages that are addressed to a workflow are matched by name alone, and kept until something takes them.

/** For each name, the subscription that has waited longest. */
export function listeners(state: InstanceState): Map<string, SubscriptionWait> {
  const messages = openWaits(state, 'subscription').filter(({ channel }) => channel === 'message');
  return new Map(messages.toReversed().map((subscription) => [subscription.name, subscription]));
}

export function receive(
  run: Run,
  subscription: SubscriptionWait,
  variables: JsonObject,
  origin: { messageId?: string; kept?: number } = {},
): void {
  const type = subscription.channel === 'message' ? 'MessageReceived' : 'SignalReceived';
  run.emit({ type, ...about(subscription), name: subscription.name, ...origin, variables });
  fire(run, subscription, variables);
}

/** Delivers the oldest kept message that something now waits for, and says whether there was one. */
export function deliverKept(run: Run): boolean {
  const { state } = run;
  if (!state.inbox?.length) return false;
  const waiting = listeners(state);
  const message = state.inbox.find(({ name }) => waiting.has(name));
  const subscription = message && waiting.get(message.name);
  if (!subscription) return false;
  receive(run, subscription, readPart(state, partNames.message(message.id)) as JsonObject, { kept: message.id });
  return true;
}
