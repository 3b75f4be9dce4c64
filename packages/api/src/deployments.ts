import { z } from 'zod';
import { key, name, problem } from './common.ts';
import type { Route } from './route.ts';

const resource = z.strictObject({
  name,
  content: z.string(),
  encoding: z.enum(['text', 'base64']).optional().meta({ description: 'Use base64 to send a file byte for byte' }),
});

const deployRequest = z.strictObject({ resources: z.array(resource).min(1).max(1000) });
export type DeployRequest = z.infer<typeof deployRequest>;

const versions = z.array(z.object({ id: z.string(), version: z.int() }));

const deployment = z.object({
  deploymentId: key,
  processes: versions,
  decisions: versions,
  forms: versions,
  problems: z.array(problem),
});
export type Deployment = z.infer<typeof deployment>;

export const deploymentRoutes = {
  deploy: {
    method: 'POST',
    path: '/deployments',
    summary: 'Deploy diagrams, decisions and forms. The same bytes make no new version',
    roles: ['analyst', 'operator'],
    idempotent: true,
    multipart: true,
    body: deployRequest,
    response: deployment,
  },
} as const satisfies Record<string, Route>;
