import pg from 'pg';

/** A round comes this long after the first write that follows the previous round… */
const DELAY_MS = 15_000;
/** …or once this much has been written. The two bound the log, and with it the time that recovery takes. */
const BYTES_PER_ROUND = 64 * 1024 * 1024;

/** Autovacuum's rules: enough dead or changed rows for the table's size, or transaction ids that are growing old. */
const TABLES_DUE = `
  SELECT relid::regclass::text AS name
  FROM pg_stat_all_tables JOIN pg_class ON pg_class.oid = relid
  WHERE relkind IN ('r', 'm') AND relpersistence <> 't' AND (
    n_dead_tup > 50 + 0.1 * greatest(reltuples, 0)
    OR n_mod_since_analyze > 50 + 0.2 * greatest(reltuples, 0)
    OR age(relfrozenxid) > 200000000)`;

/** Does the work of the background processes that PGlite lacks. While nothing is written, it holds not even a timer. */
export class Maintenance {
  private timer: NodeJS.Timeout | undefined;
  private bytesWritten = 0;
  private running = false;
  private stopped = false;

  constructor(private readonly config: pg.ClientConfig) {}

  noteWritten(bytes: number): void {
    // The checkpoint that ends a round covers whatever is written during it.
    if (this.running || this.stopped) return;
    this.bytesWritten += bytes;
    if (this.bytesWritten >= BYTES_PER_ROUND) this.start();
    else this.timer ??= setTimeout(() => this.start(), DELAY_MS).unref();
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.timer);
  }

  private start(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.bytesWritten = 0;
    this.running = true;
    this.round()
      .catch((error: Error) => {
        if (!this.stopped) process.emitWarning(`Upkeep of the embedded database failed: ${error.message}`);
      })
      .finally(() => (this.running = false));
  }

  private async round(): Promise<void> {
    const client = new pg.Client(this.config);
    // The query that is under way fails with the same error, and reports it.
    client.on('error', () => {});
    await client.connect();
    try {
      await client.query('SELECT pg_stat_force_next_flush()');
      const { rows } = await client.query<{ name: string }>(TABLES_DUE);
      // A statement each, so that other connections get their turns in between.
      for (const { name } of rows) await client.query(`VACUUM (ANALYZE) ${name}`);
    } finally {
      await client.query('CHECKPOINT').finally(() => void client.end());
    }
  }
}
