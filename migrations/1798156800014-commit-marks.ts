import type { MigrationInterface, QueryRunner } from 'typeorm';

const COMMIT_MARKS = `
  -- A row for each recent transaction that wrote. It tells a node what became of a commit that got no answer.
  CREATE TABLE commit_mark (
    node uuid NOT NULL,
    number bigint NOT NULL,
    partition smallint NOT NULL,
    -- False if the node, finding no row, has taken its place, so that the transaction can no longer commit.
    is_committed boolean NOT NULL,
    made_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (node, number, partition)
  )`;

export class CommitMarks implements MigrationInterface {
  readonly name: string = 'CommitMarks1798156800014';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(COMMIT_MARKS);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('This migration cannot be undone. Restore a backup instead.'));
  }
}
