import type { Page, ProjectVersion, ResponseOf } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import type { Sql } from '../database/sql.ts';
import { conflict, invalid, notFound } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { Limits, limitVariable } from '../limits.ts';
import { distinct, must } from '../support/collections.ts';
import { checkFiles, columnsOf, fileIn, listFiles, pack, putFiles, removeFiles, unpack } from './file-rows.ts';
import { asKey, authorOf, ProjectAccess, type Change } from './project-access.ts';
import * as SQL from './versions.sql.ts';

const versionOf = (row: SQL.VersionRow): ProjectVersion => ({
  id: row.id,
  cause: row.cause,
  name: row.name,
  at: row.at.toISOString(),
  by: authorOf(row),
});

async function findVersion(sql: Sql, projectId: string, id: string): Promise<SQL.VersionRow> {
  const [version] = await sql.run(SQL.FIND, projectId, asKey(id));
  if (version) return version;
  throw notFound('VERSION_NOT_FOUND', 'The project has no such version. Choose one from its list.');
}

@Injectable()
export class VersionsService {
  constructor(
    private readonly access: ProjectAccess,
    private readonly limits: Limits,
  ) {}

  list(call: Call<'listProjectVersions'>): Promise<Page<ProjectVersion>> {
    return this.access.read(call, async (sql, { id }) => ({
      items: (await sql.run(SQL.LIST, id)).map(versionOf),
      next: null,
    }));
  }

  get(call: Call<'getProjectVersion'>): Promise<ResponseOf<'getProjectVersion'>> {
    return this.access.read(call, async (sql, project) => {
      const version = await findVersion(sql, project.id, call.query.id);
      const files = await sql.run(SQL.FILES, project.id, version.id);
      return {
        ...versionOf(version),
        files: files.map(({ id, name, content }) => ({ id, name, content: unpack(content) })),
      };
    });
  }

  create(call: Call<'createProjectVersion'>): Promise<ProjectVersion> {
    const { name, givenUp } = call.body;
    return this.access.change(call, async (change) => {
      if (givenUp) return this.keep(change, 'conflict', name, [givenUp]);
      const { count } = must((await change.sql.run(SQL.COUNT_NAMED, change.project.id))[0], 'count');
      if (count >= this.limits.projectVersions) {
        const limit = `${count} named versions, which is the limit (${limitVariable('projectVersions')})`;
        throw conflict('TOO_MANY_VERSIONS', `The project has ${limit}. Delete one that you no longer need.`);
      }
      return this.keep(change, 'named', name);
    });
  }

  restore(call: Call<'restoreProjectVersion'>): Promise<object> {
    const { id, fileId } = call.body;
    return this.access.change(call, async (change) => {
      const { sql, project } = change;
      const version = await findVersion(sql, project.id, id);
      const kept = await sql.run(SQL.FILES, project.id, version.id);
      const present = await listFiles(sql, project.id);
      const wanted = fileId === undefined ? kept : [fileIn(kept, fileId)];
      const others = fileId === undefined ? [] : present.filter((file) => file.id !== fileId);
      checkFiles([...others, ...wanted], this.limits);
      // A file that stays as it is keeps its revision, so that whoever is editing it has no conflict.
      const same = present.filter((file) =>
        wanted.some((one) => one.id === file.id && one.name === file.name && one.checksum.equals(file.checksum)),
      );
      await this.keep(change, 'beforeRestore', version.name);
      await removeFiles(
        change,
        present.filter((file) => !same.includes(file) && !others.includes(file)).map((file) => file.id),
      );
      await putFiles(
        change,
        wanted.filter((one) => !same.some((file) => file.id === one.id)),
      );
      return {};
    });
  }

  delete(call: Call<'deleteProjectVersion'>): Promise<object> {
    return this.access.change(call, async ({ sql, project }) => {
      const version = await findVersion(sql, project.id, call.body.id);
      await sql.run(SQL.REMOVE, project.id, version.id);
      await sql.run(SQL.REMOVE_UNUSED_CONTENTS, project.id);
      return {};
    });
  }

  /** Keeps the project's files as a version, with `instead` in place of some. It refuses before it writes. */
  async keep(
    { sql, project, stamp }: Change,
    cause: ProjectVersion['cause'],
    name: string,
    instead: { id: string; name: string; content: string }[] = [],
  ): Promise<ProjectVersion> {
    const ids = instead.map(({ id }) => id);
    if (distinct(ids).length < ids.length) throw invalid('INVALID_REQUEST', 'A file is given twice. Give it once.');
    // A restore gives a file its id again, so that must never be the id of another project's.
    const known = await sql.runFor(ids, SQL.HAS_HAD_FILES, project.id, ids.map(asKey));
    for (const id of ids) fileIn(known, id);
    const files = instead.map(pack);
    checkFiles(files, this.limits);

    const version = must((await sql.run(SQL.CREATE, project.id, cause, name, ...stamp))[0], 'new version');
    await sql.run(SQL.KEEP_FILES, project.id, version.id, ...columnsOf(files));
    const removed = await sql.run(SQL.REMOVE_OLD_AUTOMATIC, project.id, this.limits.projectVersions);
    await sql.runFor(removed, SQL.REMOVE_UNUSED_CONTENTS, project.id);
    return versionOf(version);
  }
}
