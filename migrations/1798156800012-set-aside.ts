import type { MigrationInterface, QueryRunner } from 'typeorm';

// Both are empty while all is well, so looking for what is set aside costs nothing.
const INDEXES = `
  CREATE INDEX incident_set_aside ON incident (key) WHERE code = 'SET_ASIDE';
  CREATE INDEX follow_up_held ON follow_up (held_for, partition) WHERE held_for IS NOT NULL;`;

export class SetAside implements MigrationInterface {
  readonly name: string = 'SetAside1798156800012';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(INDEXES);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('This migration cannot be undone. Restore a backup instead.'));
  }
}
