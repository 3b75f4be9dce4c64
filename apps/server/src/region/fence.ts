import type pg from 'pg';
import type { Database } from '../database/database.ts';
import { causeOf } from '../database/errors.ts';
import { statement } from '../database/sql.ts';
import { SetupError } from '../setup-error.ts';
import { must } from '../support/collections.ts';
import { MAX_EPOCH, READ_EPOCH, type Epoch } from './epoch.ts';

/** The highest epoch that this process has read from a database. What a client claims never gets in here. */
export interface Seen {
  id?: string;
  epoch: number;
}

const CURRENT = statement<Epoch>(READ_EPOCH);

const epochAt = async (client: pg.ClientBase): Promise<Epoch> =>
  must((await client.query<Epoch>(READ_EPOCH)).rows[0], 'installation');

export function seenAtStart({ MILLRACE_MIN_EPOCH: text }: NodeJS.ProcessEnv): Seen {
  if (!text) return { epoch: 1 };
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MAX_EPOCH) return { epoch: Number(text) };
  throw new SetupError('MILLRACE_MIN_EPOCH must be a whole number from 1 up. `millrace db status` shows the epoch.');
}

/** Ties a node to one epoch. Once any host shows a higher one, it lets the node use no database at all. */
export class Fence {
  /** Resolves when that has happened. */
  readonly ended: Promise<void>;
  private end!: () => void;
  private served: number | undefined;

  constructor(private readonly seen: Seen) {
    this.ended = new Promise((resolve) => (this.end = resolve));
  }

  /** Before any work. It gives the epoch to serve: the highest of all hosts. */
  async enclose(database: Database): Promise<Epoch> {
    const { seen } = this;
    const first = must((await database.transaction((sql) => sql.run(CURRENT)))[0], 'installation');
    const id = (seen.id ??= first.id);
    try {
      // Every host is heard before any is judged, or one could pass for being quick.
      await database.addCheck(async (client) => {
        if (this.served === undefined) this.learn(await epochAt(client));
      });
      this.learn(first);
      this.served = seen.epoch;
      if (database.embedded) this.judge(first);
      await database.addCheck(async (client) => this.judge(await epochAt(client)));
    } catch (cause) {
      throw new SetupError(`The database cannot be used: ${causeOf(cause)}.`, { cause });
    }
    // Between two checks, a pooler can put another database behind a connection.
    database.require(`require_epoch('${id}', ${this.served})`);
    return { id, epoch: this.served };
  }

  private learn({ id, epoch }: Epoch): void {
    if (id === this.seen.id) this.seen.epoch = Math.max(this.seen.epoch, epoch);
  }

  private judge(found: Epoch): void {
    const { seen } = this;
    if (found.id !== seen.id) {
      throw new Error(`it holds the installation ${found.id}, not ${seen.id} (if that is meant, restart this node)`);
    }
    this.learn(found);
    if (found.epoch < seen.epoch) {
      throw new Error(
        `it is at epoch ${found.epoch}, which epoch ${seen.epoch} has replaced (stop it, and use the promoted database)`,
      );
    }
    if (found.epoch === this.served) return;
    this.end();
    throw new Error(`it has gone on to epoch ${found.epoch}, for which this node is starting afresh`);
  }
}
