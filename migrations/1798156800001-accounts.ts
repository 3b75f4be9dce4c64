import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Accounts implements MigrationInterface {
  readonly name: string = 'Accounts1798156800001';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query('');
  }

  down(): Promise<void> {
    return Promise.reject(new Error('This migration cannot be undone. Restore a backup instead.'));
  }
}
