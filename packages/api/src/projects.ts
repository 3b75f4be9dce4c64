import { z } from 'zod';
import { empty, key, name, page, time, variables } from './common.ts';
import { definitionKind, deployment } from './deployments.ts';
import { who } from './people.ts';
import type { Route } from './route.ts';

// The modeller's drafts. A project counts its changes, and a file's revision is that count at its last edit.

const id = key.max(19);
const title = z.string().trim().min(1).max(120);
const revision = z.int32().min(0);

/** The name is also the file's name on disk, on any system, once the project is exported. */
const fileName = z
  .string()
  .max(120)
  .regex(/\.(?:bpmn|dmn|form|yaml)$/, 'End it with .bpmn, .dmn, .form or .yaml')
  .regex(/^[^\s.]/, 'Begin it with something other than a dot or a space')
  .refine((text) => !/[\p{Cc}"*/:<>?\\|]/u.test(text), 'Leave out control characters and " * / : < > ? \\ |')
  .refine((text) => !/^(?:con|prn|aux|nul|com\d|lpt\d) *\./i.test(text), 'Windows reserves this name. Choose another')
  .refine((text) => new TextEncoder().encode(text).length <= 255, 'Keep it within 255 bytes');

const newFiles = z.array(z.strictObject({ name: fileName, content: z.string() })).max(1000);

const summary = z.object({
  id: key,
  name: z.string(),
  updatedAt: time,
  updatedBy: who,
  deletedAt: time.nullable().meta({ description: 'Since when it is in the bin' }),
});

const listed = summary.extend({ fileNames: z.array(z.string()) });
export type ProjectSummary = z.infer<typeof listed>;

const file = z.object({
  id: key,
  name: z.string(),
  revision,
  updatedAt: time,
  updatedBy: who,
  content: z.string().optional().meta({ description: 'Absent if it has not changed since `since`' }),
});
export type ProjectFile = z.infer<typeof file>;

const project = summary.extend({
  revision,
  files: z.array(file),
  samples: z.array(z.object({ processId: z.string(), variables })),
});
export type Project = z.infer<typeof project>;

const version = z.object({
  id: key,
  cause: z.enum(['named', 'deployed', 'beforeRestore', 'beforeDelete', 'beforeImport', 'conflict']),
  name: z
    .string()
    .meta({ description: 'What its author called it, or else the file or version that the cause is about' }),
  at: time,
  by: who,
});
export type ProjectVersion = z.infer<typeof version>;

const thread = z.object({
  id: key,
  fileId: key,
  elementId: z.string().nullable(),
  resolved: z.object({ at: time, by: who }).nullable(),
  comments: z.array(z.object({ id: key, at: time, by: who, text: z.string() })),
});
export type CommentThread = z.infer<typeof thread>;

const named = z.array(z.object({ id: z.string(), name: z.string().nullable() }));
const knownNames = z.object({
  jobTypes: z.array(z.string()).meta({ description: 'Those that workers have polled for lately, or that have limits' }),
  groups: z.array(z.string()),
  users: named,
  processes: named,
  decisions: named,
  forms: named,
});

const commentText = z.string().trim().min(1).max(10_000);

const reading = { method: 'GET', roles: ['analyst'] } as const;
const writing = { method: 'POST', roles: ['analyst'], idempotent: true } as const;

export const projectRoutes = {
  listProjects: {
    ...reading,
    path: '/projects',
    summary: 'List the projects, those in the bin too, last changed first',
    response: page(listed),
  },
  createProject: {
    ...writing,
    path: '/projects',
    summary: 'Make a project',
    carriesFiles: true,
    body: z.strictObject({ name: title, files: newFiles.optional() }),
    status: 201,
    response: z.object({ id: key, files: z.array(file) }),
  },
  getProject: {
    ...reading,
    path: '/projects/{id}',
    summary: 'Read a project and its files. With `since`, a revision, only the later contents are sent',
    query: z.strictObject({ since: z.coerce.number().pipe(revision).optional() }),
    response: project,
  },
  renameProject: {
    ...writing,
    path: '/projects/{id}/rename',
    summary: 'Rename a project',
    body: z.strictObject({ name: title }),
    response: empty,
  },
  deleteProject: {
    ...writing,
    path: '/projects/{id}/delete',
    summary: 'Move a project to the bin, where it cannot be changed',
    response: empty,
  },
  recoverProject: {
    ...writing,
    path: '/projects/{id}/recover',
    summary: 'Take a project out of the bin',
    response: empty,
  },
  purgeProject: {
    ...writing,
    path: '/projects/{id}/purge',
    summary: 'Delete a project in the bin for good, with its versions and comments. What was deployed stays',
    response: empty,
  },
  addProjectFiles: {
    ...writing,
    path: '/projects/{id}/files',
    summary: 'Add files, all or none. With `replace`, they replace those of the same names, which a version keeps',
    carriesFiles: true,
    body: z.strictObject({ files: newFiles.min(1), replace: z.boolean().optional() }),
    status: 201,
    response: z.object({ files: z.array(file) }),
  },
  saveProjectFile: {
    method: 'POST',
    roles: ['analyst'],
    path: '/projects/{id}/files:save',
    summary: 'Save a file. 409 if it is no longer at `revision`, unless it has this content already',
    carriesFiles: true,
    body: z.strictObject({
      id,
      revision,
      content: z.string(),
      keepReplaced: z.boolean().optional().meta({ description: 'Keep what it replaces as a version' }),
    }),
    response: file,
  },
  renameProjectFile: {
    ...writing,
    path: '/projects/{id}/files:rename',
    summary: 'Rename a file. Its extension stays',
    body: z.strictObject({ id, name: fileName }),
    response: empty,
  },
  deleteProjectFile: {
    ...writing,
    path: '/projects/{id}/files:delete',
    summary: 'Delete a file. A version keeps it',
    body: z.strictObject({ id }),
    response: empty,
  },
  saveProjectSample: {
    method: 'POST',
    roles: ['analyst'],
    path: '/projects/{id}/samples:save',
    summary: 'Set the sample data of a process. No variables remove it',
    body: z.strictObject({ processId: name, variables }),
    response: empty,
  },
  listProjectVersions: {
    ...reading,
    path: '/projects/{id}/versions',
    summary: 'List its versions, newest first',
    response: page(version),
  },
  createProjectVersion: {
    ...writing,
    path: '/projects/{id}/versions',
    summary: 'Keep the files as they are now. With `givenUp`, keep the losing side of a conflict in place of its file',
    carriesFiles: true,
    body: z.strictObject({
      name: title,
      givenUp: z.strictObject({ id, name: fileName, content: z.string() }).optional(),
    }),
    status: 201,
    response: version,
  },
  getProjectVersion: {
    ...reading,
    path: '/projects/{id}/version',
    summary: 'Read a version with its files',
    query: z.strictObject({ id }),
    response: version.extend({ files: z.array(z.object({ id: key, name: z.string(), content: z.string() })) }),
  },
  restoreProjectVersion: {
    ...writing,
    path: '/projects/{id}/versions:restore',
    summary: 'Make the files those of a version, or only one of them. A new version keeps what they were',
    body: z.strictObject({ id, fileId: id.optional() }),
    response: empty,
  },
  deleteProjectVersion: {
    ...writing,
    path: '/projects/{id}/versions:delete',
    summary: 'Delete a version for good',
    body: z.strictObject({ id }),
    response: empty,
  },
  listProjectThreads: {
    ...reading,
    path: '/projects/{id}/threads',
    summary: 'List its threads of comments, oldest first',
    response: page(thread),
  },
  startProjectThread: {
    ...writing,
    path: '/projects/{id}/threads',
    summary: 'Comment on a file, or on one of its elements',
    body: z.strictObject({ fileId: id, elementId: name.optional(), text: commentText }),
    status: 201,
    response: z.object({ id: key }),
  },
  replyToProjectThread: {
    ...writing,
    path: '/projects/{id}/threads:reply',
    summary: 'Reply. It opens a resolved thread again',
    body: z.strictObject({ id, text: commentText }),
    response: empty,
  },
  resolveProjectThread: {
    ...writing,
    path: '/projects/{id}/threads:resolve',
    summary: 'Resolve a thread, or open it again',
    body: z.strictObject({ id, resolved: z.boolean() }),
    response: empty,
  },
  deleteProjectComment: {
    ...writing,
    path: '/projects/{id}/comments:delete',
    summary: 'Delete a comment of mine. A thread goes with its last comment',
    body: z.strictObject({ id }),
    response: empty,
  },
  deployProject: {
    ...writing,
    path: '/projects/{id}/deploy',
    summary: 'Deploy these contents, and keep them as a version. 409 if `replaces` is not what is deployed now',
    carriesFiles: true,
    body: z.strictObject({
      files: z
        .array(z.strictObject({ id, name: fileName, content: z.string() }))
        .min(1)
        .max(1000),
      replaces: z
        .array(z.strictObject({ kind: definitionKind, id: name, version: z.int32() }))
        .max(10_000)
        .meta({ description: 'The latest version of each of their definitions that has one' }),
    }),
    response: deployment,
  },
  getKnownNames: {
    ...reading,
    path: '/known-names',
    summary: 'What a diagram can refer to in this namespace, up to 1,000 of each kind',
    response: knownNames,
  },
} as const satisfies Record<string, Route>;
