import { z } from 'zod';
import { duration, key, name, variables } from './common.ts';
import type { Route } from './route.ts';

const publishRequest = z.strictObject({
  name,
  correlationKey: z.union([z.string().max(1000), z.number()]).optional(),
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

const SENDERS = ['operator', 'analyst', 'worker'] as const;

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
