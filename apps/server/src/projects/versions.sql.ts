import type { ProjectVersion } from '@millrace/api';
import { statement } from '../database/sql.ts';
import type { Packed } from './file-rows.ts';
import type { Stamped } from './project-access.ts';

export type VersionRow = Stamped & Pick<ProjectVersion, 'id' | 'cause' | 'name'>;

// Each takes the project as $1.

export const LIST = statement<VersionRow>('SELECT * FROM project_version WHERE project_id = $1 ORDER BY id DESC');

export const FIND = statement<VersionRow>('SELECT * FROM project_version WHERE project_id = $1 AND id = $2');

export const FILES = statement<Required<Packed>>(`
  SELECT file_id AS id, name, checksum, bytes, content FROM project_version_file JOIN project_content USING (checksum)
  WHERE project_id = $1 AND version_id = $2 ORDER BY file_id`);

export const COUNT_NAMED = statement<{ count: number }>(
  `SELECT count(*)::integer FROM project_version WHERE project_id = $1 AND cause = 'named'`,
);

export const CREATE = statement<VersionRow>(`
  INSERT INTO project_version (project_id, cause, name, author, author_name, at)
  VALUES ($1, $2, $3, $4, $5, $6) RETURNING *`);

/** The files of the version $2: those given, and the project's own that have neither their ids nor their names. */
export const KEEP_FILES = statement(`
  WITH given AS (
    SELECT * FROM unnest($3::bigint[], $4::text[], $5::integer[], $6::bytea[], $7::bytea[])
      given (id, name, bytes, checksum, content)
  ), files AS (
    SELECT * FROM given UNION ALL
    SELECT id, name, bytes, checksum, content FROM project_file WHERE project_id = $1 AND id <> ALL($3) AND name <> ALL($4)
  ), contents AS (
    INSERT INTO project_content (project_id, checksum, bytes, content)
    SELECT $1, checksum, bytes, content FROM files ON CONFLICT DO NOTHING
  )
  INSERT INTO project_version_file (version_id, file_id, name, checksum) SELECT $2, id, name, checksum FROM files`);

export const REMOVE = statement('DELETE FROM project_version WHERE project_id = $1 AND id = $2');

export const REMOVE_OLD_AUTOMATIC = statement<{ id: string }>(`
  DELETE FROM project_version WHERE id IN (
    SELECT id FROM project_version WHERE project_id = $1 AND cause <> 'named' ORDER BY id DESC OFFSET $2
  ) RETURNING id`);

export const REMOVE_UNUSED_CONTENTS = statement(`
  DELETE FROM project_content WHERE project_id = $1 AND checksum NOT IN (
    SELECT checksum FROM project_version_file JOIN project_version ON id = version_id WHERE project_id = $1)`);

/** An id that the project has given to a file, even one that is deleted now. */
export const HAS_HAD_FILES = statement<{ id: string }>(`
  SELECT id FROM project_file WHERE project_id = $1 AND id = ANY($2::bigint[])
  UNION
  SELECT file_id FROM project_version_file JOIN project_version ON id = version_id
  WHERE project_id = $1 AND file_id = ANY($2)`);
