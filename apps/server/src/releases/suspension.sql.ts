import { MAX_SERIAL } from '@millrace/engine';

// Conditions for other statements. Each takes the name that its statement has for a row.

/** Joins the rows `s` of `suspension` that cover an instance. */
export const covers = (instance: string): string => `
  s.namespace_id = ${instance}.namespace_id AND s.process_id = ${instance}.workflow_type
  AND (s.version IS NULL OR s.version = ${instance}.process_version)`;

export const isSuspended = (instance: string): string =>
  `(${instance}.status = 'running' AND EXISTS (SELECT FROM suspension s WHERE ${covers(instance)}))`;

/** Joins the row `owner` of `instance` to a row of one of its waits. */
export const ownerOf = (wait: string): string =>
  `owner.key = ${wait}.key & ~${MAX_SERIAL}::bigint AND owner.partition = ${wait}.partition`;

/** For a row of any wait. While nothing is suspended, it costs one look at an empty table for the whole statement. */
export const jobIsSuspended = (wait: string): string => `
  CASE WHEN EXISTS (SELECT FROM suspension) THEN EXISTS (
    SELECT FROM instance owner, suspension s WHERE ${ownerOf(wait)} AND ${covers('owner')} OFFSET 0
  ) ELSE false END`;

/** For a row of `start_trigger`: its process takes no starts, or the version that it belongs to is suspended. */
export const triggerIsHeld = (trigger: string): string => `
  EXISTS (
    SELECT FROM process_control c LEFT JOIN suspension s USING (namespace_id, process_id)
    WHERE c.namespace_id = ${trigger}.namespace_id AND c.process_id = ${trigger}.process_id
      AND (c.stop_at IS NOT NULL OR s.id IS NOT NULL AND (
        s.version IS NULL OR s.version = (SELECT version FROM definition WHERE key = ${trigger}.definition_key)))
  )`;
