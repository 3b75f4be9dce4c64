import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Mail implements MigrationInterface {
  readonly name: string = 'Mail1798156800003';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query('');
  }

  down(): Promise<void> {
    return Promise.reject(new Error('This migration cannot be undone. Restore a backup instead.'));
  }
}
