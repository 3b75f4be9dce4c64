import type { ProjectFile } from '@millrace/api';
import { statement, type Sql } from '../database/sql.ts';
import { ApiError, conflict, notFound } from '../http/api-error.ts';
import { limitVariable, type Limits } from '../limits.ts';
import { decodeBytes, encodeBytes } from '../storage/codec.ts';
import { checksumOf } from '../storage/hashes.ts';
import { authorOf, type Change, type Stamped } from './project-access.ts';

/** A file as it is stored. A new one has no id. */
export interface Packed {
  id?: string;
  name: string;
  bytes: number;
  checksum: Buffer;
  content: Buffer;
}

export interface FileRow extends Stamped, Required<Omit<Packed, 'content'>> {
  revision: number;
  content?: Buffer | null;
}

const HEAD = 'id, name, revision, author, author_name, at, bytes, checksum';

const LIST = statement<FileRow>(`
  SELECT ${HEAD}, CASE WHEN revision > $2 THEN content END AS content FROM project_file WHERE project_id = $1 ORDER BY id`);

const PUT = statement<FileRow>(`
  INSERT INTO project_file (id, project_id, revision, author, author_name, at, name, bytes, checksum, content)
  SELECT coalesce(id, nextval('project_file_id_seq')), $1, $2, $3, $4, $5, name, bytes, checksum, content
  FROM unnest($6::bigint[], $7::text[], $8::integer[], $9::bytea[], $10::bytea[]) given (id, name, bytes, checksum, content)
  ON CONFLICT (id) DO UPDATE SET (revision, author, author_name, at, name, bytes, checksum, content) =
    ($2, $3, $4, $5, excluded.name, excluded.bytes, excluded.checksum, excluded.content)
  WHERE project_file.project_id = $1
  RETURNING ${HEAD}`);

const REMOVE = statement('DELETE FROM project_file WHERE project_id = $1 AND id = ANY($2::bigint[])');

export function pack({ id, name, content }: { id?: string; name: string; content: string }): Packed {
  const bytes = Buffer.from(content);
  return { id, name, bytes: bytes.length, checksum: checksumOf(bytes), content: encodeBytes('resource', bytes) };
}

export const unpack = (content: Buffer): string => decodeBytes('resource', content).toString();

export const fileOf = (row: FileRow): ProjectFile => ({
  id: row.id,
  name: row.name,
  revision: row.revision,
  updatedAt: row.at.toISOString(),
  updatedBy: authorOf(row),
  ...(row.content && { content: unpack(row.content) }),
});

/** With the contents of those that have changed after the revision `since`. */
export const listFiles = (sql: Sql, projectId: string, since?: number): Promise<FileRow[]> =>
  sql.run(LIST, projectId, since ?? null);

export const columnsOf = (files: Packed[]): unknown[][] =>
  (['id', 'name', 'bytes', 'checksum', 'content'] as const).map((column) => files.map((file) => file[column] ?? null));

export const putFiles = ({ sql, project, revision, stamp }: Change, files: Packed[]): Promise<FileRow[]> =>
  sql.runFor(files, PUT, project.id, revision, ...stamp, ...columnsOf(files));

export async function removeFiles({ sql, project }: Change, ids: string[]): Promise<void> {
  await sql.runFor(ids, REMOVE, project.id, ids);
}

export function fileIn<File extends { id: string }>(files: File[], id: string): File {
  const file = files.find((one) => one.id === id);
  if (file) return file;
  throw notFound('FILE_NOT_FOUND', 'This file is not in the project. If it was deleted, restore it from the versions.');
}

/** Some file systems take names that differ only in case, or in how an accent is composed, for the same. */
export const foldName = (name: string): string => name.normalize().toLowerCase();

/** Refuses a project that would have these files. */
export function checkFiles(files: Pick<Packed, 'name' | 'bytes'>[], limits: Limits): void {
  const past = (limit: keyof Limits, unit: string): string =>
    `past the limit of ${limits[limit]} ${unit} (${limitVariable(limit)})`;
  const names = new Set<string>();
  for (const { name, bytes } of files) {
    if (bytes > limits.projectFileBytes) {
      throw new ApiError(413, 'FILE_TOO_LARGE', `"${name}" is ${past('projectFileBytes', 'bytes')}. Split it.`);
    }
    if (names.has(foldName(name))) {
      throw conflict('FILE_NAME_TAKEN', `The project has a file named "${name}" already. Choose another name.`);
    }
    names.add(foldName(name));
  }
  const mend = 'Delete some files, or use another project.';
  if (files.length > limits.projectFiles) {
    throw conflict('TOO_MANY_FILES', `The project would be ${past('projectFiles', 'files')}. ${mend}`);
  }
  if (files.reduce((sum, { bytes }) => sum + bytes, 0) > limits.projectBytes) {
    throw new ApiError(413, 'PROJECT_TOO_LARGE', `The project would be ${past('projectBytes', 'bytes')}. ${mend}`);
  }
}
