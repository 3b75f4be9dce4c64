import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Chores } from '../cluster/chores.ts';
import { Database } from '../database/database.ts';
import { statement } from '../database/sql.ts';
import { Limits } from '../limits.ts';
import { milliseconds } from './accounts.sql.ts';

/** It waits for no row, so it can be no part of a deadlock. */
const removal = (table: string, key: string, condition: string): string =>
  `DELETE FROM ${table} WHERE ${key} IN (SELECT ${key} FROM ${table} WHERE ${condition} FOR UPDATE SKIP LOCKED)`;

const SESSIONS = statement(removal('session', 'id', `created_at < now() - ${milliseconds('$1')}`));
const LINKS = statement(removal('sign_in_link', 'hash', 'expires_at < now()'));
const FAILURES = statement(removal('sign_in_failure', 'subject', 'resets_at < now()'));

const EVERY_MS = 10 * 60_000;

/** Only frees the space: whatever reads these rows checks their time itself. */
@Injectable()
export class Expiry implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly limits: Limits,
    private readonly chores: Chores,
  ) {}

  onApplicationBootstrap(): void {
    this.chores.every('Removing expired sessions', EVERY_MS, () => this.remove());
  }

  private remove(): Promise<unknown> {
    return this.database.ormTransaction((_, sql) =>
      Promise.all([sql.run(SESSIONS, this.limits.sessionMs), sql.run(LINKS), sql.run(FAILURES)]),
    );
  }
}
