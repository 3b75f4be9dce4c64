import type { CommentThread, Page, ResponseOf } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { statement } from '../database/sql.ts';
import { ApiError, conflict, notFound } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { Limits, limitVariable } from '../limits.ts';
import { decode, encode } from '../storage/codec.ts';
import { groupBy, must } from '../support/collections.ts';
import { fileIn, listFiles } from './file-rows.ts';
import { asKey, authorOf, ProjectAccess, type Change, type Stamped } from './project-access.ts';

interface ThreadRow {
  id: string;
  file_id: string;
  element_id: string | null;
  resolved_at: Date | null;
  resolver: string;
  resolver_name: string;
}

type CommentRow = Stamped & { id: string; thread_id: string; body: Buffer };

const IN_PROJECT = 'FROM project_comment c JOIN project_thread t ON t.id = c.thread_id WHERE t.project_id = $1';

const THREADS = statement<ThreadRow>('SELECT * FROM project_thread WHERE project_id = $1 ORDER BY id');
const COMMENTS = statement<CommentRow>(`SELECT c.* ${IN_PROJECT} ORDER BY c.id`);
const COMMENT = statement<CommentRow>(`SELECT c.* ${IN_PROJECT} AND c.id = $2`);
const COUNT = statement<{ count: number }>(`SELECT count(*)::integer ${IN_PROJECT}`);
const START = statement<{ id: string }>(
  'INSERT INTO project_thread (project_id, file_id, element_id) VALUES ($1, $2, $3) RETURNING id',
);
const ADD = statement(
  'INSERT INTO project_comment (thread_id, author, author_name, at, body) VALUES ($1, $2, $3, $4, $5)',
);
const RESOLVE = statement<{ id: string }>(`
  UPDATE project_thread SET resolver = $3, resolver_name = $4, resolved_at = $5
  WHERE project_id = $1 AND id = $2 RETURNING id`);
const REMOVE = statement('DELETE FROM project_comment WHERE id = $1');
const REMOVE_IF_EMPTY = statement(
  'DELETE FROM project_thread WHERE id = $1 AND NOT EXISTS (SELECT FROM project_comment WHERE thread_id = $1)',
);

const threadOf = (row: ThreadRow, comments: CommentRow[] = []): CommentThread => ({
  id: row.id,
  fileId: row.file_id,
  elementId: row.element_id,
  resolved: row.resolved_at && { at: row.resolved_at.toISOString(), by: { id: row.resolver, name: row.resolver_name } },
  comments: comments.map((one) => ({
    id: one.id,
    at: one.at.toISOString(),
    by: authorOf(one),
    text: decode('value', one.body),
  })),
});

async function setResolved({ sql, project, stamp }: Change, id: string, isResolved: boolean): Promise<void> {
  const [thread] = await sql.run(RESOLVE, project.id, asKey(id), ...(isResolved ? stamp : [null, null, null]));
  if (!thread) throw notFound('THREAD_NOT_FOUND', 'This thread is not in the project. Start a new one.');
}

@Injectable()
export class ThreadsService {
  constructor(
    private readonly access: ProjectAccess,
    private readonly limits: Limits,
  ) {}

  list(call: Call<'listProjectThreads'>): Promise<Page<CommentThread>> {
    return this.access.read(call, async (sql, { id }) => {
      const comments = groupBy(await sql.run(COMMENTS, id), (comment) => comment.thread_id);
      return { items: (await sql.run(THREADS, id)).map((row) => threadOf(row, comments.get(row.id))), next: null };
    });
  }

  start(call: Call<'startProjectThread'>): Promise<ResponseOf<'startProjectThread'>> {
    const { fileId, elementId = null, text } = call.body;
    return this.access.change(call, async (change) => {
      const { sql, project, stamp } = change;
      fileIn(await listFiles(sql, project.id), fileId);
      await this.checkRoom(change);
      const { id } = must((await sql.run(START, project.id, fileId, elementId))[0], 'new thread');
      await sql.run(ADD, id, ...stamp, encode('value', text));
      return { id };
    });
  }

  reply(call: Call<'replyToProjectThread'>): Promise<object> {
    const { id, text } = call.body;
    return this.access.change(call, async (change) => {
      await this.checkRoom(change);
      await setResolved(change, id, false);
      await change.sql.run(ADD, id, ...change.stamp, encode('value', text));
      return {};
    });
  }

  resolve(call: Call<'resolveProjectThread'>): Promise<object> {
    return this.access.change(call, async (change) => {
      await setResolved(change, call.body.id, call.body.resolved);
      return {};
    });
  }

  deleteComment(call: Call<'deleteProjectComment'>): Promise<object> {
    return this.access.change(call, async ({ sql, project }) => {
      const [comment] = await sql.run(COMMENT, project.id, asKey(call.body.id));
      if (!comment) throw notFound('COMMENT_NOT_FOUND', 'This comment is not in the project. Reload the list.');
      if (comment.author !== call.principal.id) {
        throw new ApiError(
          403,
          'NOT_YOUR_COMMENT',
          'Only its author may delete a comment. Resolve the thread instead.',
        );
      }
      await sql.run(REMOVE, comment.id);
      await sql.run(REMOVE_IF_EMPTY, comment.thread_id);
      return {};
    });
  }

  private async checkRoom({ sql, project }: Change): Promise<void> {
    const { count } = must((await sql.run(COUNT, project.id))[0], 'count');
    if (count < this.limits.projectComments) return;
    const limit = `${count} comments, which is the limit (${limitVariable('projectComments')})`;
    throw conflict('TOO_MANY_COMMENTS', `The project has ${limit}. Delete some of yours.`);
  }
}
