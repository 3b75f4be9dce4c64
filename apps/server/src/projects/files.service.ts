import { extname } from 'node:path';
import type { ProjectFile, ResponseOf } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { statement } from '../database/sql.ts';
import { conflict, invalid } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { Limits } from '../limits.ts';
import { must } from '../support/collections.ts';
import { checkFiles, fileIn, fileOf, foldName, listFiles, pack, putFiles, removeFiles } from './file-rows.ts';
import { ProjectAccess } from './project-access.ts';
import { VersionsService } from './versions.service.ts';

const RENAME = statement('UPDATE project_file SET name = $3 WHERE project_id = $1 AND id = $2');

@Injectable()
export class FilesService {
  constructor(
    private readonly access: ProjectAccess,
    private readonly versions: VersionsService,
    private readonly limits: Limits,
  ) {}

  add(call: Call<'addProjectFiles'>): Promise<ResponseOf<'addProjectFiles'>> {
    return this.access.change(call, async (change) => {
      const present = await listFiles(change.sql, change.project.id);
      const replaceable = new Map(call.body.replace ? present.map(({ id, name }) => [foldName(name), id]) : []);
      const added = call.body.files.map((file) => pack({ ...file, id: replaceable.get(foldName(file.name)) }));
      checkFiles([...present.filter(({ id }) => !added.some((file) => file.id === id)), ...added], this.limits);
      const replacing = added.find(({ id }) => id !== undefined);
      if (replacing) await this.versions.keep(change, 'beforeImport', replacing.name);
      return { files: (await putFiles(change, added)).map(fileOf) };
    });
  }

  save(call: Call<'saveProjectFile'>): Promise<ProjectFile> {
    const { id, revision, content, keepReplaced } = call.body;
    return this.access.change(call, async (change) => {
      const files = await listFiles(change.sql, change.project.id);
      const file = fileIn(files, id);
      const saved = pack({ id, name: file.name, content });
      // So a repeat succeeds without an Idempotency-Key.
      if (saved.checksum.equals(file.checksum)) return fileOf(file);
      if (file.revision !== revision) {
        const detail = `${file.author_name} has changed "${file.name}" since you read it. Read it again, and choose what to keep.`;
        throw conflict('FILE_CHANGED', detail);
      }
      checkFiles(
        files.map((one) => (one === file ? saved : one)),
        this.limits,
      );
      if (keepReplaced) await this.versions.keep(change, 'conflict', file.name);
      return fileOf(must((await putFiles(change, [saved]))[0], 'saved file'));
    });
  }

  rename(call: Call<'renameProjectFile'>): Promise<object> {
    const { id, name } = call.body;
    return this.access.change(call, async ({ sql, project }) => {
      const files = await listFiles(sql, project.id);
      const file = fileIn(files, id);
      if (extname(name) !== extname(file.name)) {
        throw invalid('INVALID_REQUEST', `The extension tells a file's kind. End the name with ${extname(file.name)}.`);
      }
      checkFiles([...files.filter((one) => one !== file), { ...file, name }], this.limits);
      await sql.run(RENAME, project.id, id, name);
      return {};
    });
  }

  delete(call: Call<'deleteProjectFile'>): Promise<object> {
    return this.access.change(call, async (change) => {
      const file = fileIn(await listFiles(change.sql, change.project.id), call.body.id);
      await this.versions.keep(change, 'beforeDelete', file.name);
      await removeFiles(change, [file.id]);
      return {};
    });
  }
}
