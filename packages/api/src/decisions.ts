import { z } from 'zod';
import { json, variables } from './common.ts';
import type { Route } from './route.ts';

const evaluateRequest = z.strictObject({ variables: variables.optional(), version: z.int32().min(1).optional() });
export type EvaluateRequest = z.infer<typeof evaluateRequest>;

export const evaluatedDecision = z.object({
  decisionId: z.string(),
  name: z.string(),
  inputs: z.array(z.object({ id: z.string().optional(), label: z.string(), value: json })),
  matchedRules: z.array(z.object({ id: z.string().optional(), number: z.int(), outputs: variables })),
  result: json,
  warnings: z.array(z.string()).optional(),
});

const decisionResult = z.object({
  decisionId: z.string(),
  version: z.int(),
  result: json,
  trace: z.array(evaluatedDecision),
  warnings: z.array(z.string()),
});
export type DecisionResult = z.infer<typeof decisionResult>;

export const decisionRoutes = {
  evaluateDecision: {
    method: 'POST',
    path: '/decisions/{id}/evaluate',
    summary: 'Evaluate a decision or a decision service. Nothing is stored',
    roles: ['operator', 'analyst', 'worker'],
    body: evaluateRequest,
    response: decisionResult,
  },
} as const satisfies Record<string, Route>;
