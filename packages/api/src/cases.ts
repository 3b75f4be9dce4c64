import { z } from 'zod';
import { empty, key, page, time } from './common.ts';
import { forPeople } from './inbox.ts';
import { person, who } from './people.ts';
import type { Route } from './route.ts';

// What surrounds a task, a parked instance or a request. The key in each path is that of any of the three.

const timelineEntry = z.object({
  at: time,
  kind: z.enum([
    'started',
    'stepDone',
    'stepUndone',
    'taskCreated',
    'claimed',
    'released',
    'reassigned',
    'delegated',
    'decided',
    'revised',
    'moved',
    'askedAgain',
    'wentOnLapsed',
    'parked',
    'resolved',
    'withdrawn',
    'ended',
  ]),
  step: z.string().nullable(),
  by: who.nullable(),
  to: person.nullable(),
  revision: z.int().nullable().meta({ description: 'Of an approval: what was decided on, or what it has become' }),
  note: z
    .string()
    .nullable()
    .meta({ description: "A decision's label, someone's reason, why an approval lapsed, or the status at the end" }),
});
export type TimelineEntry = z.infer<typeof timelineEntry>;

const timeline = z.object({
  entries: z.array(timelineEntry).meta({ description: 'Oldest first' }),
  hasEarlier: z.boolean().meta({ description: 'A long history is cut to its end' }),
});
export type Timeline = z.infer<typeof timeline>;

const ids = z.array(z.string());
const diagram = z.object({
  xml: z.string(),
  focus: z.string().nullable().meta({ description: 'The element of this task or incident' }),
  active: ids,
  done: ids.meta({ description: 'Elements completed and flows taken' }),
  parked: ids,
});
export type CaseDiagram = z.infer<typeof diagram>;

const contribution = {
  id: key,
  by: who,
  at: time,
  shared: z.boolean().meta({ description: 'Everyone who works on the case sees it, and so does its requester' }),
};

const comment = z.object({ ...contribution, text: z.string() });
export type Comment = z.infer<typeof comment>;

const attachment = z.object({ ...contribution, name: z.string(), bytes: z.int(), canRemove: z.boolean() });
export type Attachment = z.infer<typeof attachment>;

export const caseRoutes = {
  getTimeline: {
    method: 'GET',
    path: '/inbox/{key}/timeline',
    summary: 'What has happened so far',
    ...forPeople,
    response: timeline,
  },
  getDiagram: {
    method: 'GET',
    path: '/inbox/{key}/diagram',
    summary: 'Where the case stands on its diagram',
    ...forPeople,
    response: diagram,
  },
  listComments: {
    method: 'GET',
    path: '/inbox/{key}/comments',
    summary: 'List its own comments and those shared with the case, oldest first',
    ...forPeople,
    response: page(comment),
  },
  addComment: {
    method: 'POST',
    path: '/inbox/{key}/comments',
    summary: 'Comment. On a request, it is always shared',
    ...forPeople,
    idempotent: true,
    body: z.strictObject({ text: z.string().trim().min(1).max(10_000), shared: z.boolean().optional() }),
    status: 201,
    response: comment,
  },
  listAttachments: {
    method: 'GET',
    path: '/inbox/{key}/attachments',
    summary: 'List its own attachments and those shared with the case, oldest first',
    ...forPeople,
    response: page(attachment),
  },
  addAttachment: {
    method: 'POST',
    path: '/inbox/{key}/attachments',
    summary: 'Attach the body as a file. On a request, it is always shared',
    ...forPeople,
    idempotent: true,
    stream: 'upload',
    query: z.strictObject({ name: z.string().trim().min(1).max(255), shared: z.enum(['true', 'false']).optional() }),
    status: 201,
    response: attachment,
  },
  downloadAttachment: {
    method: 'GET',
    path: '/inbox/{key}/attachment',
    summary: 'Download an attachment',
    ...forPeople,
    stream: 'download',
    query: z.strictObject({ id: key }),
    response: z.unknown(),
  },
  removeAttachment: {
    method: 'POST',
    path: '/inbox/{key}/attachments:remove',
    summary: 'Remove an attachment of mine, until someone else has opened it',
    ...forPeople,
    body: z.strictObject({ id: key }),
    response: empty,
  },
} as const satisfies Record<string, Route>;
