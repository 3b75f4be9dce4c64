import type pg from 'pg';
import { SetupError } from '../setup-error.ts';

export interface Host {
  /** As the URL has it. It holds no credential, and so may be logged. */
  name: string;
  config: pg.ClientConfig;
}

const PARTS = /^(postgres(?:ql)?:\/\/(?:[^/?#]*@)?)([^/?#@]*)((?:\/[^?#@]*)?(?:\?(.*))?)$/s;
const HOST = /^(?:\[[\da-f:.]+\]|[^\s:[\]]*)(?::(\d{1,5}))?$/i;

function isHost(name: string): boolean {
  const found = HOST.exec(name);
  const port = Number(found?.[1] ?? 5432);
  return found !== null && port >= 1 && port <= 65_535;
}

/** One for each host of a URL such as `postgres://user@a:5432,b:5432/name`. No error repeats any of the URL. */
export function hostsOf(url: string, variable: string): Host[] {
  const [, before, list, after, query] = PARTS.exec(url) ?? [];
  const names = list?.split(',') ?? [];
  if (list === undefined || !names.every(isHost) || (names.length > 1 && names.some((name) => /^(?::|$)/.test(name)))) {
    throw new SetupError(
      `${variable} must look like postgres://user:password@host:5432/database, with commas between several hosts. ` +
        'Correct it, and percent-encode any of / ? # @ in the password.',
    );
  }
  const parameters = new URLSearchParams(query);
  if (names.length > 1 && (parameters.has('host') || parameters.has('port'))) {
    throw new SetupError(`${variable} lists several hosts, so it cannot have the parameter host or port. Remove it.`);
  }
  return [...new Set(names)].map((name) => ({
    name: name || 'the local server',
    config: {
      connectionString: `${before}${name}${after}`,
      application_name: 'millrace',
      connectionTimeoutMillis: 10_000,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
    },
  }));
}
