import type { MigrationInterface, QueryRunner } from 'typeorm';

const WAIT_TABLES = ['job', 'task', 'incident', 'timer', 'subscription', 'child', 'condition', 'question'];

// The rows of waits are written anyway, so knowing where instances stand costs the write path no row and no index.
const ACTIVE_ELEMENTS = `
  CREATE VIEW active_element AS ${WAIT_TABLES.map(
    (table) => `
    SELECT key, key & ~131071 AS instance_key, partition, namespace_id, active_element AS element_id
    FROM ${table} WHERE active_element IS NOT NULL`,
  ).join(' UNION ALL ')};`;

const valueIndex = (column: string): string => `
  CREATE INDEX search_attribute_${column} ON search_attribute (name, namespace_id, ${column}) INCLUDE (key)
    WHERE ${column} IS NOT NULL;`;

const ATTRIBUTES = `
  CREATE TABLE search_attribute (
    -- Of the instance.
    key bigint,
    number double precision,
    -- Set beside "text", if that reads as a time.
    time_ms double precision,
    namespace_id integer NOT NULL,
    partition smallint,
    flag boolean,
    name text COLLATE "C",
    text text COLLATE "C",
    PRIMARY KEY (key, name, partition),
    CHECK (num_nonnulls(text, number, flag) = 1)
  );
  ${['text', 'number', 'time_ms', 'flag'].map(valueIndex).join('')}`;

const VIEWS = `
  CREATE TABLE saved_view (
    namespace_id integer REFERENCES namespace,
    -- A username, or key:ID.
    owner text,
    name text,
    selection bytea NOT NULL,
    PRIMARY KEY (namespace_id, owner, name)
  );`;

export class Search implements MigrationInterface {
  readonly name: string = 'Search1798156800006';

  async up(runner: QueryRunner): Promise<void> {
    for (const part of [ACTIVE_ELEMENTS, ATTRIBUTES, VIEWS]) await runner.query(part);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('This migration cannot be undone. Restore a backup instead.'));
  }
}
