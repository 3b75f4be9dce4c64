import { invalidArgument, MillraceError, refuseUnknownOptions, wholeNumber } from './errors.ts';

export interface ClientOptions {
  /**
   * A node's address, or those of several: as a list, or with commas between them. The client begins with the first, and
   * goes to the next when one fails. Defaults to `MILLRACE_URL`, or else `http://127.0.0.1:8080`.
   */
  url?: string | readonly string[];
  /** Defaults to `MILLRACE_API_KEY`. */
  apiKey?: string;
  /** Defaults to `MILLRACE_NAMESPACE`, or else `default`. */
  namespace?: string;
  /**
   * How long a call is retried, counted from its first failure. Defaults to 60,000. If it is shorter than a restart of
   * the server, calls fail during one, and jobs whose answers were given up run again.
   */
  retryForMs?: number;
  /** How long one try may go without a byte from the server, on top of any `wait`. Defaults to 30,000. */
  requestTimeoutMs?: number;
}

export type Settings = Required<Omit<ClientOptions, 'url'>> & { urls: URL[] };

const DEFAULT_URL = 'http://127.0.0.1:8080';
const MAX_URLS = 100;

export const isHeaderToken = (text: string): boolean => /^[!-~]([ -~]*[!-~])?$/.test(text);

/** The refusal does not repeat the text, which may hold a password. */
function readUrl(text: string, which: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw invalidArgument(
    `${which} (url, or MILLRACE_URL) must look like ${DEFAULT_URL}: ` +
      'starting with http:// or https://, and with no user name or password. Put commas between several.',
  );
}

function readUrls(given: string | readonly string[]): URL[] {
  const texts = String(given).split(',');
  if (texts.length > MAX_URLS) {
    throw invalidArgument(`There are ${texts.length} addresses (url, or MILLRACE_URL). Give at most ${MAX_URLS}.`);
  }
  const urls = texts.map((text, index) =>
    readUrl(text.trim(), texts.length > 1 ? `Address ${index + 1} of ${texts.length}` : "The server's address"),
  );
  return [...new Map(urls.map((url) => [url.href, url])).values()];
}

function readApiKey(text: string | undefined): string {
  const apiKey = text?.trim();
  if (!apiKey) {
    const detail = 'There is no API key. Set MILLRACE_API_KEY, or pass apiKey. A server shows its first key once.';
    throw new MillraceError({ code: 'MISSING_API_KEY', detail });
  }
  if (isHeaderToken(apiKey)) return apiKey;
  throw invalidArgument('The API key holds a line break or a character outside ASCII. Copy it again.');
}

export function readSettings(options: ClientOptions): Settings {
  refuseUnknownOptions(options, ['url', 'apiKey', 'namespace', 'retryForMs', 'requestTimeoutMs']);
  const { env } = process;
  return {
    urls: readUrls(options.url ?? (env.MILLRACE_URL || DEFAULT_URL)),
    apiKey: readApiKey(options.apiKey ?? env.MILLRACE_API_KEY),
    namespace: options.namespace ?? (env.MILLRACE_NAMESPACE || 'default'),
    retryForMs: wholeNumber('retryForMs', options.retryForMs ?? 60_000, 0),
    requestTimeoutMs: wholeNumber('requestTimeoutMs', options.requestTimeoutMs ?? 30_000, 1, 86_400_000),
  };
}
