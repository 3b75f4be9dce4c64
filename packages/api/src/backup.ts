import { z } from 'zod';
import { reason, time } from './common.ts';
import { ROLES, type Route } from './route.ts';

const restoration = z.object({
  paused: z.boolean().meta({ description: 'From a restore until someone resumes the server, nothing goes out' }),
  warning: z.string().nullable().meta({ description: 'While it is paused: that effects may repeat, and what to do' }),
  exportedAt: time.nullable().meta({ description: 'When the export was made, if the latest restore was an import' }),
  restoredAt: time.nullable(),
  resumedAt: time.nullable(),
});
export type Restoration = z.infer<typeof restoration>;

export const backupRoutes = {
  exportDatabase: {
    method: 'GET',
    path: '/export',
    global: true,
    summary: 'Download the whole database as it is at one moment, for `millrace import`',
    roles: [],
    stream: 'download',
    response: z.unknown(),
  },
  getRestoration: {
    method: 'GET',
    path: '/restoration',
    summary: 'Say whether the server was restored from a backup, and is still paused',
    roles: ROLES,
    personRoles: ['approver', 'requester'],
    response: restoration,
  },
  resumeServer: {
    method: 'POST',
    path: '/restoration:resume',
    global: true,
    summary: 'End the pause that follows a restore, on all nodes. Effects may repeat',
    roles: [],
    idempotent: true,
    body: z.strictObject({ reason }),
    response: restoration,
  },
} as const satisfies Record<string, Route>;
