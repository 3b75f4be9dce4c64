import type { Page, Project, ProjectSummary, ResponseOf, Variables } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.ts';
import { lockAll, statement } from '../database/sql.ts';
import { ApiError, conflict } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { Limits, limitVariable } from '../limits.ts';
import { Idempotency } from '../receipts/idempotency.ts';
import { decode, encode } from '../storage/codec.ts';
import { shortHashOf } from '../storage/hashes.ts';
import { must } from '../support/collections.ts';
import { checkFiles, fileOf, listFiles, pack, putFiles } from './file-rows.ts';
import { authorOf, ProjectAccess, type ProjectCall, type ProjectRow } from './project-access.ts';

/** Of all of a project's sample data, which is sent with every reading of it. */
const MAX_SAMPLE_BYTES = 512 * 1024;

const LIST = statement<ProjectRow & { file_names: string[] }>(`
  SELECT *, ARRAY(SELECT name FROM project_file WHERE project_id = project.id ORDER BY id) AS file_names
  FROM project WHERE namespace_id = $1 ORDER BY at DESC, id DESC`);
const COUNT = statement<{ count: number }>('SELECT count(*)::integer FROM project WHERE namespace_id = $1');
const CREATE = statement<ProjectRow>(`
  INSERT INTO project (namespace_id, name, revision, author, author_name, at) VALUES ($1, $2, 1, $3, $4, $5) RETURNING *`);
const RENAME = statement('UPDATE project SET name = $2 WHERE id = $1');
const SET_DELETED = statement('UPDATE project SET deleted_at = $2 WHERE id = $1');
const PURGE = statement('DELETE FROM project WHERE id = $1');

const SAMPLES = statement<{ process_id: string; variables: Buffer }>(
  'SELECT process_id, variables FROM project_sample WHERE project_id = $1 ORDER BY process_id',
);
const OTHER_SAMPLES = statement<{ bytes: number }>(`
  SELECT coalesce(sum(length(variables) + length(process_id)), 0)::integer AS bytes
  FROM project_sample WHERE project_id = $1 AND process_id <> $2`);
const PUT_SAMPLE = statement(`
  INSERT INTO project_sample (project_id, process_id, variables) VALUES ($1, $2, $3)
  ON CONFLICT (project_id, process_id) DO UPDATE SET variables = $3`);
const REMOVE_SAMPLE = statement('DELETE FROM project_sample WHERE project_id = $1 AND process_id = $2');

const summaryOf = (row: ProjectRow): Omit<ProjectSummary, 'fileNames'> => ({
  id: row.id,
  name: row.name,
  updatedAt: row.at.toISOString(),
  updatedBy: authorOf(row),
  deletedAt: row.deleted_at?.toISOString() ?? null,
});

@Injectable()
export class ProjectsService {
  constructor(
    private readonly database: Database,
    private readonly access: ProjectAccess,
    private readonly idempotency: Idempotency,
    private readonly limits: Limits,
  ) {}

  async list({ namespace }: Call<'listProjects'>): Promise<Page<ProjectSummary>> {
    const rows = await this.database.snapshot((sql) => sql.run(LIST, namespace.id));
    return { items: rows.map((row) => ({ ...summaryOf(row), fileNames: row.file_names })), next: null };
  }

  get(call: Call<'getProject'>): Promise<Project> {
    return this.access.read(call, async (sql, project) => ({
      ...summaryOf(project),
      revision: project.revision,
      files: (await listFiles(sql, project.id, call.query.since ?? 0)).map(fileOf),
      samples: (await sql.run(SAMPLES, project.id)).map((row) => ({
        processId: row.process_id,
        variables: decode<Variables>('value', row.variables),
      })),
    }));
  }

  async create(call: Call<'createProject'>): Promise<ResponseOf<'createProject'>> {
    const { namespace, body } = call;
    const files = (body.files ?? []).map(pack);
    checkFiles(files, this.limits);
    const created = await this.idempotency.once(call, async (_, sql) => {
      await lockAll(sql, [shortHashOf('projects', namespace.id)]);
      if (must((await sql.run(COUNT, namespace.id))[0], 'count').count >= this.limits.projects) {
        const limit = `${this.limits.projects} projects, which is the limit (${limitVariable('projects')})`;
        throw conflict('TOO_MANY_PROJECTS', `This namespace has ${limit}. Delete some for good, from the bin.`);
      }
      const stamp = this.access.stampOf(call);
      const project = must((await sql.run(CREATE, namespace.id, body.name, ...stamp))[0], 'new project');
      const rows = await putFiles({ sql, project, revision: project.revision, stamp }, files);
      return { id: project.id, files: rows.map(fileOf) };
    });
    this.access.announce({ namespace, id: created.id });
    return created;
  }

  rename(call: Call<'renameProject'>): Promise<object> {
    return this.access.change(call, async ({ sql, project }) => {
      await sql.run(RENAME, project.id, call.body.name);
      return {};
    });
  }

  setDeleted(call: ProjectCall, isDeleted: boolean): Promise<object> {
    return this.access.change(
      call,
      async ({ sql, project, stamp: [, , now] }) => {
        await sql.run(SET_DELETED, project.id, isDeleted ? (project.deleted_at ?? now) : null);
        return {};
      },
      { evenInBin: true },
    );
  }

  purge(call: Call<'purgeProject'>): Promise<object> {
    return this.access.change(
      call,
      async ({ sql, project }) => {
        if (!project.deleted_at) {
          throw conflict('PROJECT_NOT_DELETED', `"${project.name}" is not in the bin. Move it there first.`);
        }
        await sql.run(PURGE, project.id);
        return {};
      },
      { evenInBin: true },
    );
  }

  saveSample(call: Call<'saveProjectSample'>): Promise<object> {
    const { processId, variables } = call.body;
    const stored = encode('value', variables);
    return this.access.change(call, async ({ sql, project }) => {
      if (Object.keys(variables).length === 0) {
        await sql.run(REMOVE_SAMPLE, project.id, processId);
        return {};
      }
      const others = must((await sql.run(OTHER_SAMPLES, project.id, processId))[0], 'sum').bytes;
      if (others + stored.length > MAX_SAMPLE_BYTES) {
        const detail = `The project's sample data would be past the limit of ${MAX_SAMPLE_BYTES} bytes. Shorten it.`;
        throw new ApiError(413, 'SAMPLE_TOO_LARGE', detail);
      }
      await sql.run(PUT_SAMPLE, project.id, processId, stored);
      return {};
    });
  }
}
