import { z } from 'zod';
import { duration, empty, key, name, page, time } from './common.ts';
import { ROLES, type Route } from './route.ts';

const namespace = z.strictObject({
  name: z.string().regex(/^[A-Za-z0-9][\w.-]{0,62}$/, 'Use up to 63 letters, digits, dots, dashes and underscores'),
});

const role = z.enum(ROLES);
const apiKey = z.object({ id: key, name: z.string(), role, createdAt: time });
export type ApiKey = z.infer<typeof apiKey>;

export const administrationRoutes = {
  createNamespace: {
    method: 'POST',
    path: '/namespaces',
    global: true,
    summary: 'Create a namespace',
    roles: [],
    idempotent: true,
    body: namespace.extend({
      partitions: z.int().min(1).max(64).optional().meta({
        description: 'How many partitions its workflows are spread over: 1 by default. It cannot be changed later',
      }),
    }),
    status: 201,
    response: namespace.extend({
      partitions: z.array(z.int()).meta({ description: 'The partitions that it was given' }),
    }),
  },
  createApiKey: {
    method: 'POST',
    path: '/api-keys',
    summary: 'Make a key for this namespace. It is shown once, and stored only as a hash',
    roles: [],
    body: z.strictObject({ name, role }),
    status: 201,
    response: apiKey.extend({ key: z.string() }),
  },
  listApiKeys: {
    method: 'GET',
    path: '/api-keys',
    summary: 'List the keys of this namespace',
    roles: [],
    response: page(apiKey),
  },
  revokeApiKey: {
    method: 'POST',
    path: '/api-keys/{id}/revoke',
    summary: 'Revoke a key. Every node refuses it within five seconds',
    roles: [],
    idempotent: true,
    response: empty,
  },
  advanceClock: {
    method: 'POST',
    path: '/clock:advance',
    global: true,
    summary: 'Move the clock of a server started with --test-clock. It answers once all is quiet',
    roles: [],
    idempotent: true,
    body: z.strictObject({ duration }),
    response: z.object({ now: time }),
  },
} as const satisfies Record<string, Route>;
