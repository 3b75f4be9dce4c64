import type { MigrationInterface, QueryRunner } from 'typeorm';

const INSTALLATION = `
  CREATE TABLE installation (
    single boolean PRIMARY KEY DEFAULT true CHECK (single),
    -- Standbys and restored copies have the same one.
    id uuid NOT NULL,
    -- Raised whenever the database goes on from a point that may be behind what was acknowledged.
    epoch integer NOT NULL CHECK (epoch > 0),
    epoch_began_at timestamptz NOT NULL
  );
  INSERT INTO installation (id, epoch, epoch_began_at) VALUES (gen_random_uuid(), 1, now());

  -- It raises, so that the statements which were sent behind it do not run. Class 57 is "operator intervention".
  CREATE FUNCTION require_epoch(wanted_id uuid, wanted_epoch integer) RETURNS boolean LANGUAGE plpgsql AS $$
  BEGIN
    IF NOT EXISTS (SELECT FROM installation WHERE single AND id = wanted_id AND epoch = wanted_epoch) THEN
      RAISE 'it is not at epoch % of installation %, which this node serves', wanted_epoch, wanted_id
        USING ERRCODE = '57M01';
    END IF;
    RETURN true;
  END $$;`;

export class Installation implements MigrationInterface {
  readonly name: string = 'Installation1798156800011';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(INSTALLATION);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('This migration cannot be undone. Restore a backup instead.'));
  }
}
