import { z } from 'zod';
import { empty, reason, time } from './common.ts';
import { READERS, type Route } from './route.ts';

const version = z.int32().min(1);

const signature = z.object({ by: z.string(), reason: z.string(), at: time });
export type Signature = z.infer<typeof signature>;

export const suspension = signature.extend({
  version: z.int().nullable().meta({ description: 'Null for all versions, also those deployed later' }),
});
export type Suspension = z.infer<typeof suspension>;

const canary = z.strictObject({
  version,
  percent: z
    .int()
    .min(1, 'It must be from 1 to 99. For no share, leave `canary` out')
    .max(99, 'It must be from 1 to 99. For all starts, make it the `version`'),
});

const releaseRequest = z.strictObject({
  version: z
    .union([version, z.literal('latest')], 'Give the number of a version, or "latest"')
    .meta({ description: 'With "latest", each new deployment takes over at once. That is the default' }),
  canary: canary.optional().meta({ description: 'Another version, which takes this share of the starts' }),
  reason,
});
export type ReleaseRequest = z.infer<typeof releaseRequest>;

const processVersion = z.object({
  version: z.int(),
  versionTag: z.string().nullable(),
  deployedBy: z.string(),
  deployedAt: time,
  running: z.int(),
  parked: z.int().meta({ description: 'Of those running' }),
  percent: z.int().meta({ description: 'The share of new starts that goes to it, whenever starts are allowed' }),
});
export type ProcessVersion = z.infer<typeof processVersion>;

const processReleases = z.object({
  processId: z.string(),
  name: z.string().nullable(),
  latestVersion: z.int(),
  release: signature
    .extend({ version: z.int(), canary: canary.nullable() })
    .nullable()
    .meta({ description: 'Null while the latest version takes new starts' }),
  startsStopped: signature.nullable(),
  suspensions: z.array(suspension),
  heldStarts: z.int().meta({ description: 'Starts by message or signal that wait until they are allowed' }),
  versions: z.array(processVersion).meta({
    description: 'Newest first: the last 50, and every older one that has running instances, is released or suspended',
  }),
});
export type ProcessReleases = z.infer<typeof processReleases>;

const change = { method: 'POST', roles: ['operator'], idempotent: true, response: empty } as const;
const onlyReason = z.strictObject({ reason });
const scope = z.strictObject({ version: version.optional().meta({ description: 'Defaults to all' }), reason });

export const releaseRoutes = {
  getReleases: {
    method: 'GET',
    path: '/processes/{id}/releases',
    summary: "List a process's versions, with their running instances and their share of new starts",
    roles: READERS,
    response: processReleases,
  },
  releaseProcess: {
    ...change,
    path: '/processes/{id}/release',
    summary: 'Choose the version that takes new starts, and maybe another that takes a share of them',
    body: releaseRequest,
  },
  stopStarts: {
    ...change,
    path: '/processes/{id}/stop-starts',
    summary: 'Stop new starts of a process. Its running instances go on',
    body: onlyReason,
  },
  allowStarts: {
    ...change,
    path: '/processes/{id}/allow-starts',
    summary: 'Allow new starts again, and carry out those that were held',
    body: onlyReason,
  },
  discardHeldStarts: {
    ...change,
    path: '/processes/{id}/discard-held-starts',
    summary: 'Drop the starts by message or signal that are being held. They cannot be brought back',
    body: onlyReason,
    response: z.object({ discarded: z.int() }),
  },
  suspendProcess: {
    ...change,
    path: '/processes/{id}/suspend',
    summary: 'Hold the jobs, timers, tasks and starts of a process, or of one version',
    body: scope,
  },
  resumeProcess: {
    ...change,
    path: '/processes/{id}/resume',
    summary: 'End the suspension of a process, or that of one version',
    body: scope,
  },
} as const satisfies Record<string, Route>;
