import type { MigrationInterface, QueryRunner } from 'typeorm';

// A change to either of these moves the namespace's revision, which is how every node learns of it.
const CONTROLS = `
  -- A row for each process that an operator has ever released, stopped or suspended.
  CREATE TABLE process_control (
    namespace_id integer REFERENCES namespace,
    process_id text,
    -- Null while the latest version takes new starts.
    version integer,
    canary_version integer CHECK (canary_version <> version),
    canary_percent integer CHECK (canary_percent BETWEEN 1 AND 99),
    release_by text,
    release_reason text,
    release_at timestamptz,
    -- Null while starts are allowed.
    stop_by text,
    stop_reason text,
    stop_at timestamptz,
    PRIMARY KEY (namespace_id, process_id),
    CHECK (num_nulls(version, release_by, release_reason, release_at) IN (0, 4)),
    CHECK (num_nulls(version, canary_version, canary_percent) = 0 OR num_nulls(canary_version, canary_percent) = 2),
    CHECK (num_nulls(stop_by, stop_reason, stop_at) IN (0, 3))
  );

  -- It has no foreign key, because on Citus every worker has a copy of it.
  CREATE TABLE suspension (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    namespace_id integer NOT NULL,
    process_id text NOT NULL,
    -- Null for all versions.
    version integer,
    by text NOT NULL,
    reason text NOT NULL,
    at timestamptz NOT NULL,
    UNIQUE NULLS NOT DISTINCT (namespace_id, process_id, version)
  );

  -- Finds when a version was first deployed.
  CREATE INDEX deployment_member_definition ON deployment_member (definition_key, deployment_key);`;

const HOLDS = `
  -- A start by message or signal that came while its process took none.
  CREATE TABLE held_start (
    -- That of the follow-up which it was.
    key bigint,
    partition smallint,
    namespace_id integer NOT NULL,
    process_id text NOT NULL,
    workflow_id text NOT NULL,
    created_at timestamptz NOT NULL,
    -- It was last refused at this revision of the namespace, or a later one.
    revision integer NOT NULL DEFAULT 0,
    body bytea NOT NULL,
    PRIMARY KEY (key, partition)
  );
  CREATE INDEX held_start_process ON held_start (process_id, namespace_id, revision, created_at, key);

  CREATE INDEX job_held ON job (held_by) WHERE held_by <> 0;
  CREATE INDEX timer_held ON timer (held_by) WHERE held_by <> 0;`;

export class Releases implements MigrationInterface {
  readonly name: string = 'Releases1798156800008';

  async up(runner: QueryRunner): Promise<void> {
    for (const part of [CONTROLS, HOLDS]) await runner.query(part);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('This migration cannot be undone. Restore a backup instead.'));
  }
}
