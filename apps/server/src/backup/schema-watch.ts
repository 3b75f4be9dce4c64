import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.ts';
import { errorCode } from '../database/errors.ts';
import { NEWER_SCHEMA, newerSchema } from '../database/schema.ts';
import type { SetupError } from '../setup-error.ts';
import { Routine } from '../support/routine.ts';
import { Shutdown } from '../support/shutdown.ts';

const LOOK_MS = 1000;

/** Once a newer version has migrated the database, every transaction of this node fails. It might as well stop. */
@Injectable()
export class SchemaWatch {
  readonly outdated: Promise<SetupError>;

  constructor(database: Database, shutdown: Shutdown) {
    this.outdated = new Promise((resolve) => {
      const notice = (error: unknown): void => {
        if (errorCode(error) === NEWER_SCHEMA) resolve(newerSchema());
      };
      const look = (): Promise<void> => database.transaction(() => Promise.resolve()).catch(notice);
      if (!database.embedded) new Routine('Checking the schema', LOOK_MS, shutdown, look).runWithin(LOOK_MS);
    });
  }
}
