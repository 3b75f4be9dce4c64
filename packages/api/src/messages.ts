import { z } from 'zod';
import { duration, empty, key, name, page, paging, reason, time, variables } from './common.ts';
import { READERS, SENDERS, type Route } from './route.ts';

const correlationKey = z.union([z.string().max(1000), z.number()]);

const publishRequest = z.strictObject({
  name,
  correlationKey: correlationKey.optional(),
  ttl: duration.optional().meta({ description: 'How long to keep it for a later subscriber. Defaults to not at all' }),
  messageId: name.optional(),
  variables: variables.optional(),
});
export type PublishRequest = z.infer<typeof publishRequest>;

const broadcastRequest = z.strictObject({ name, variables: variables.optional() });
export type BroadcastRequest = z.infer<typeof broadcastRequest>;

const sent = z.object({
  key,
  recipients: z.int().meta({ description: 'How many subscriptions and start events it was sent to at once' }),
});
export type Sent = z.infer<typeof sent>;

const nearSubscription = z.object({
  key,
  name: z.string(),
  correlationKey: z.string(),
  differsIn: z.enum(['key', 'name', 'both', 'nothing']).meta({ description: 'With `nothing`, it came too late' }),
  workflowId: z.string(),
  workflowType: z.string(),
  executionId: key,
  elementId: z.string(),
  since: time,
});
export type NearSubscription = z.infer<typeof nearSubscription>;

const unmatchedMessage = z.object({
  key,
  name: z.string(),
  correlationKey: z.string(),
  messageId: z.string().nullable(),
  publishedAt: time,
  expiresAt: time,
  buffered: z.boolean().meta({ description: 'Whether a later subscriber can still take it' }),
  nearest: z.array(nearSubscription).meta({ description: 'Up to five that are waiting now, nearest first' }),
});
export type UnmatchedMessage = z.infer<typeof unmatchedMessage>;

export const messageRoutes = {
  publishMessage: {
    method: 'POST',
    path: '/messages',
    summary: 'Publish a message. It reaches at most one instance of each process',
    roles: SENDERS,
    idempotent: true,
    body: publishRequest,
    response: sent,
  },
  searchUnmatchedMessages: {
    method: 'POST',
    path: '/unmatched-messages:search',
    summary: 'List messages that matched nothing, newest first, with the subscriptions that they nearly match',
    roles: READERS,
    body: z.strictObject({ name: name.optional(), correlationKey: correlationKey.optional(), ...paging }),
    response: page(unmatchedMessage),
  },
  getUnmatchedMessage: {
    method: 'GET',
    path: '/unmatched-messages/{key}',
    summary: 'Read an unmatched message, with its variables',
    roles: READERS,
    response: unmatchedMessage.extend({
      variables: variables.nullable().meta({ description: 'Null if they were too large to keep' }),
    }),
  },
  deliverUnmatchedMessage: {
    method: 'POST',
    path: '/unmatched-messages/{key}/deliver',
    summary: 'Give an unmatched message to a waiting subscription, whatever name and key that waits for',
    roles: ['operator'],
    idempotent: true,
    body: z.strictObject({
      subscription: key.max(19).meta({ description: 'The `key` of one of its `nearest`' }),
      variables: variables.optional().meta({ description: "In the place of the message's own" }),
      reason,
    }),
    response: empty,
  },
  dismissUnmatchedMessage: {
    method: 'POST',
    path: '/unmatched-messages/{key}/dismiss',
    summary: 'Take a message off the list. If it is buffered, a later subscriber still gets it',
    roles: ['operator'],
    idempotent: true,
    body: z.strictObject({ reason }),
    response: empty,
  },
  broadcastSignal: {
    method: 'POST',
    path: '/signals',
    summary: 'Broadcast a signal to everything that waits for it now',
    roles: SENDERS,
    idempotent: true,
    body: broadcastRequest,
    response: sent,
  },
} as const satisfies Record<string, Route>;
