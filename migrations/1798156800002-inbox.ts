import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Inbox implements MigrationInterface {
  readonly name: string = 'Inbox1798156800002';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query('');
  }

  down(): Promise<void> {
    return Promise.reject(new Error('This migration cannot be undone. Restore a backup instead.'));
  }
}
