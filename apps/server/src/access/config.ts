import { isIP } from 'node:net';
import { SetupError } from '../setup-error.ts';

export class AccessConfig {
  constructor(
    /** Where people reach the web app, with no slash at its end. */
    readonly publicUrl: string | undefined,
    /** Addresses and ranges whose `X-Forwarded-…` headers are believed. */
    readonly trustedProxies: string[],
    readonly demo: boolean,
  ) {}
}

export function readOrigin(text: string, setting: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && ['http:', 'https:'].includes(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new SetupError(
    `${setting} is ${JSON.stringify(text)}. Set it to the address at which people open Millrace, with no path, ` +
      'such as https://millrace.example.com.',
  );
}

function readProxy(text: string): string {
  const [, address = '', bits = '1'] = /^([^/]+)(?:\/([1-9]\d*))?$/.exec(text) ?? [];
  const version = isIP(address);
  if (version !== 0 && Number(bits) <= (version === 4 ? 32 : 128)) return text;
  throw new SetupError(
    `MILLRACE_TRUSTED_PROXIES holds ${JSON.stringify(text)}. List addresses or ranges, such as 127.0.0.1,10.0.0.0/8.`,
  );
}

export function readAccessConfig(env: NodeJS.ProcessEnv, demo: boolean): AccessConfig {
  const publicUrl = env.MILLRACE_PUBLIC_URL?.trim();
  const proxies = env.MILLRACE_TRUSTED_PROXIES?.match(/[^\s,]+/g) ?? [];
  return new AccessConfig(
    publicUrl ? readOrigin(publicUrl, 'MILLRACE_PUBLIC_URL') : undefined,
    proxies.map(readProxy),
    demo,
  );
}
