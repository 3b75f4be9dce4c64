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

export const deployment = z.object({
  deploymentId: key,
  processes: versions,
  decisions: versions,
  forms: versions,
  problems: z.array(problem),
});
export type Deployment = z.infer<typeof deployment>;

export const definitionKind = z.enum(['process', 'decision', 'form']);

const deployedFile = z.object({
  name: z.string(),
  content: z.string(),
  definitions: z.array(z.object({ kind: definitionKind, id: z.string(), version: z.int() })),
});
export type DeployedFile = z.infer<typeof deployedFile>;

export const deployedFileRoutes = {
  readDeployedFiles: {
    method: 'POST',
    path: '/definitions:read',
    summary: 'Read the files of these definitions, by default at their latest versions. Unknown ones are left out',
    roles: ['analyst', 'operator'],
    body: z.strictObject({
      definitions: z
        .array(z.strictObject({ kind: definitionKind, id: name, version: z.int32().optional() }))
        .max(10_000),
    }),
    response: z.object({ files: z.array(deployedFile) }),
  },
} as const satisfies Record<string, Route>;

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
