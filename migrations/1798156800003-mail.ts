import type { MigrationInterface, QueryRunner } from 'typeorm';

const MAIL = `
  -- Written in the commit of the event that calls for mail, and deleted once BullMQ has a job for each recipient.
  CREATE TABLE mail_outbox (
    id text COLLATE "C",
    partition smallint,
    namespace_id integer NOT NULL,
    created_at timestamptz NOT NULL,
    -- A node is working on it until then. This is real time, also under a test clock.
    taken_until timestamptz NOT NULL DEFAULT '-infinity',
    body bytea NOT NULL,
    PRIMARY KEY (id, partition)
  ) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 10000);
  CREATE INDEX mail_outbox_next ON mail_outbox (taken_until, created_at);

  CREATE TABLE mail_preference (
    namespace_id integer REFERENCES namespace,
    username text,
    mode text NOT NULL CHECK (mode IN ('each', 'digest', 'off')),
    digest_hour smallint NOT NULL CHECK (digest_hour BETWEEN 0 AND 23),
    time_zone text NOT NULL,
    PRIMARY KEY (namespace_id, username)
  );

  -- What waits for someone's next digest: the latest news of each task, incident or request.
  CREATE TABLE mail_digest_item (
    namespace_id integer,
    username text,
    key bigint,
    send_at timestamptz NOT NULL,
    -- Orders the news of one key: the number of its event.
    position integer NOT NULL,
    body bytea NOT NULL,
    PRIMARY KEY (namespace_id, username, key)
  );
  CREATE INDEX mail_digest_item_due ON mail_digest_item (send_at);`;

export class Mail implements MigrationInterface {
  readonly name: string = 'Mail1798156800003';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(MAIL);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('This migration cannot be undone. Restore a backup instead.'));
  }
}
