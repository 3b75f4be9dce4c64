import pg from 'pg';

/** Startup parameters that are not settings. */
const NOT_SETTINGS: ReadonlySet<string> = new Set(['user', 'database', 'options', 'replication']);

/** Errs towards yes, which costs one more query. `UPDATE … SET column =` and transaction-long forms must not match. */
const MAY_CHANGE_SETTINGS =
  /\b(?:set_config|reset|discard)\b|(?:^|[;$]|\*\/|--.*\n|\b(?:begin|then|else))\s*set\s+(?!(?:local|transaction|constraints)\b)/i;

/** Settings of an application's own, such as `app.tenant`, are not listed in pg_settings. */
const CUSTOM_NAME = /(?:\bset\s+(?:session\s+)?"?|\bset_config\s*\(\s*')(\w+\.[\w.]+)/gi;

const MILLISECONDS: Readonly<Record<string, number>> = { '': 1, ms: 1, s: 1e3, min: 6e4, h: 3.6e6, d: 8.64e7 };

/** Reads `-c name=value` and `--name=value`; a backslash keeps a space in a value. */
function parseOptions(options: string): [string, string][] {
  return (options.match(/(?:\\.|\S)+/g) ?? [])
    .map((word) => word.replace(/\\(.)/g, '$1').replace(/^-[c-]/, ''))
    .filter(Boolean)
    .map((assignment) => {
      const [name = '', ...value] = assignment.split('=');
      return [name.replaceAll('-', '_'), value.join('=')];
    });
}

/** One connection's settings, which are put into the shared session whenever its turn comes. */
export class Settings {
  private readonly atStartup: ReadonlyMap<string, string>;
  private readonly unlistedNames = new Set<string>(['role']);
  private current: ReadonlyMap<string, string>;
  private stale = false;

  constructor(startup: ReadonlyMap<string, string>) {
    const direct = [...startup].filter(([name]) => !NOT_SETTINGS.has(name));
    const all = [...parseOptions(startup.get('options') ?? ''), ...direct];
    this.atStartup = new Map(all.map(([name, value]) => [name.toLowerCase(), value]));
    this.current = this.atStartup;
    for (const name of this.atStartup.keys()) if (name.includes('.')) this.unlistedNames.add(name);
  }

  /** Replaces whatever the previous connection left. */
  applySql(): string {
    const calls = [...this.current].map(
      ([name, value]) => `pg_catalog.set_config(${pg.escapeLiteral(name)}, ${pg.escapeLiteral(value)}, false)`,
    );
    return `RESET ROLE; RESET ALL; SELECT ${calls.join(', ')}`;
  }

  noteSql(sql: string): void {
    if (!MAY_CHANGE_SETTINGS.test(sql)) return;
    this.stale = true;
    for (const [, name = ''] of sql.matchAll(CUSTOM_NAME)) this.unlistedNames.add(name.toLowerCase());
  }

  /** If a statement may have changed them, the query whose one value `update` takes. */
  readSql(): string | undefined {
    if (!this.stale) return undefined;
    const unlisted = [...this.unlistedNames].map((name) => pg.escapeLiteral(name)).join(', ');
    return `
      SELECT coalesce(json_agg(json_build_array(lower(name), current_setting(name))), '[]')
      FROM (
        SELECT name FROM pg_catalog.pg_settings WHERE source = 'session' AND name NOT LIKE 'transaction\\_%'
        UNION ALL
        SELECT name FROM unnest(ARRAY[${unlisted}]) AS name WHERE current_setting(name, true) <> ''
      ) AS changed`;
  }

  update(json: string): void {
    this.current = new Map([...this.atStartup, ...(JSON.parse(json) as [string, string][])]);
    this.stale = false;
  }

  /** Nothing if it is not set, or is turned off. */
  idleInTransactionMs(): number | undefined {
    const [, amount, unit = ''] =
      /^(\d+)\s*([a-z]*)$/.exec(this.current.get('idle_in_transaction_session_timeout') ?? '') ?? [];
    return Number(amount) * (MILLISECONDS[unit] ?? 0) || undefined;
  }
}
