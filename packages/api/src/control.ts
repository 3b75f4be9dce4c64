import { z } from 'zod';
import { empty, json, name, reason, variables } from './common.ts';
import { READERS, SENDERS, type Route } from './route.ts';

const message = z.strictObject({ name, input: variables.optional() });

export const controlRoutes = {
  signalWorkflow: {
    method: 'POST',
    path: '/workflows/{workflowId}/signal',
    summary: 'Send a message to this workflow. It is matched by name alone, and kept until it is taken',
    roles: SENDERS,
    idempotent: true,
    body: message.extend({ reason: reason.optional().meta({ description: 'With one, the audit log has it too' }) }),
    response: empty,
  },
  queryWorkflow: {
    method: 'POST',
    path: '/workflows/{workflowId}/query',
    summary: 'Evaluate FEEL over the current state. It changes nothing',
    roles: READERS,
    body: z.strictObject({ expression: z.string().min(1).max(10_000) }),
    response: z.object({ result: json, warnings: z.array(z.string()) }),
  },
  updateWorkflow: {
    method: 'POST',
    path: '/workflows/{workflowId}/update',
    summary: 'Send a message that the workflow validates, and get its result. 409 if it is rejected',
    roles: SENDERS,
    idempotent: true,
    body: message,
    response: z.object({ result: json }),
  },
  cancelWorkflow: {
    method: 'POST',
    path: '/workflows/{workflowId}/cancel',
    summary: 'Stop the open work and compensate what was done. The instance then ends as canceled',
    roles: ['operator'],
    idempotent: true,
    body: z.strictObject({ reason }),
    response: empty,
  },
} as const satisfies Record<string, Route>;
