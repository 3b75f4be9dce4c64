import { z } from 'zod';
import { key, name, page, paging, time, variables } from './common.ts';
import type { Route } from './route.ts';

/** Later releases add to these, so a program must expect others. */
export type AuditAction =
  | `instance.${'resolve' | 'modify' | 'fireTimer' | 'rescheduleTimer' | 'signal' | 'deliver'}`
  | `instance.${'cancel' | 'terminate' | 'reset' | 'migrate' | 'repair'}`
  | `${'process' | 'decision' | 'form'}.deploy`
  | `process.${'release' | 'stopStarts' | 'allowStarts' | 'discardStarts' | 'suspend' | 'resume'}`
  | `bulk.${'propose' | 'approve' | 'reject' | 'withdraw' | 'pause' | 'resume' | 'stop'}`
  | `queue.${'limit' | 'pause' | 'resume'}`
  | 'message.dismiss'
  | `alert.${'create' | 'change' | 'delete'}`
  | `user.${'create' | 'change' | 'link' | 'signOut' | 'absence'}`
  | `group.${'save' | 'delete'}`
  | `key.${'create' | 'revoke'}`
  | 'namespace.settings'
  | `server.${'export' | 'resume'}`;

export type AuditSubjectKind =
  | 'workflow'
  | 'process'
  | 'decision'
  | 'form'
  | 'operation'
  | 'jobType'
  | 'taskQueue'
  | 'message'
  | 'alert'
  | 'user'
  | 'group'
  | 'key'
  | 'namespace'
  | 'server';

const auditEntry = z.object({
  key,
  at: time,
  by: z.object({ id: z.string().meta({ description: 'A username, or key:ID' }), name: z.string() }),
  action: z.string().meta({ examples: ['instance.cancel'] }),
  subject: z.object({
    kind: z.string().meta({ examples: ['workflow', 'process', 'operation'] }),
    id: z.string(),
    executionId: key.nullable(),
  }),
  reason: z.string().nullable(),
  details: variables.meta({ description: 'Names and ids. The values of variables are only in the history' }),
});
export type AuditEntry = z.infer<typeof auditEntry>;

const selection = {
  by: name.optional().meta({ description: 'A username, or key:ID' }),
  action: name.optional().meta({ description: 'Such as instance.cancel, or all of a kind, such as instance' }),
  subject: name.optional().meta({ description: 'The id of a workflow, process, bulk operation, user and so on' }),
  text: name.optional().meta({ description: "Part of the reason, of the subject's id, or of the name of who acted" }),
  from: time.max(64).optional(),
  until: time.max(64).optional().meta({ description: 'Entries from this time on are left out' }),
};

const auditSelection = z.strictObject(selection);
export type AuditSelection = z.infer<typeof auditSelection>;

export const auditRoutes = {
  searchAudit: {
    method: 'POST',
    path: '/audit:search',
    summary: 'Search what operators and administrators have done, newest first',
    roles: ['operator'],
    body: z.strictObject({ ...selection, ...paging }),
    response: page(auditEntry),
  },
  exportAudit: {
    method: 'GET',
    path: '/audit:export',
    summary: 'Download every matching entry of the audit log as CSV, newest first',
    roles: ['operator'],
    stream: 'download',
    query: auditSelection,
    response: z.unknown(),
  },
} as const satisfies Record<string, Route>;
