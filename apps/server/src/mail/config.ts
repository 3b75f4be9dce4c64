import { SetupError } from '../setup-error.ts';

export interface SmtpServer {
  host: string;
  port: number;
  /** `implicit` is TLS from the first byte. The other two are STARTTLS. */
  tls: 'implicit' | 'required' | 'offered' | 'off';
  auth?: { user: string; pass: string };
}

export interface Sending {
  server: SmtpServer;
  from: { name: string; address: string };
  /** Where people reach the web app, with no slash at its end. */
  publicUrl: string;
}

export class MailConfig {
  /** Absent when the server sends no mail. */
  constructor(readonly sending?: Sending) {}
}

const ADDRESS = String.raw`[^\s@<>",;:()\\]+@[^\s@<>",;:()\\]+`;
const SENDER = new RegExp(String.raw`^(?:"?([^<>"\p{Cc}]*?)"? *<(${ADDRESS})>|(${ADDRESS}))$`, 'u');

/** It may hold a password, so no message repeats it. */
const badSmtpUrl = (fault: string): SetupError =>
  new SetupError(
    `MILLRACE_SMTP_URL ${fault}. Write it like smtp://user:password@mail.example.com:587, or with smtps:// for ` +
      'TLS from the start, and percent-encode any of @ : / ? # % in the user and the password.',
  );

function credentialsIn({ username, password }: URL): SmtpServer['auth'] {
  if (!username && !password) return undefined;
  if (!username || !password) throw badSmtpUrl('has a user or a password, but not both');
  try {
    return { user: decodeURIComponent(username), pass: decodeURIComponent(password) };
  } catch {
    throw badSmtpUrl('has a stray % in its user or password');
  }
}

function tlsIn(url: URL): SmtpServer['tls'] {
  if (url.search === '') {
    if (url.protocol === 'smtps:') return 'implicit';
    // A password does not travel in the clear unless the URL says that it may.
    return url.username ? 'required' : 'offered';
  }
  const choice = (['required', 'offered', 'off'] as const).find((tls) => url.search === `?tls=${tls}`);
  if (choice && url.protocol === 'smtp:') return choice;
  throw badSmtpUrl('may end only in ?tls=required, ?tls=offered or ?tls=off, and only after smtp://');
}

function readServer(text: string): SmtpServer {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url?.hostname || !['smtp:', 'smtps:'].includes(url.protocol))
    throw badSmtpUrl('is not the URL of an SMTP server');
  if (url.pathname.length > 1 || url.hash) throw badSmtpUrl('has more than a host and a port');
  if (url.port === '0') throw badSmtpUrl('has the port 0');
  return {
    host: url.hostname.replace(/^\[(.*)\]$/, '$1'),
    port: Number(url.port) || (url.protocol === 'smtps:' ? 465 : 587),
    tls: tlsIn(url),
    auth: credentialsIn(url),
  };
}

const saying = (text: string): string => (text ? `is ${JSON.stringify(text)}` : 'is not set, and MILLRACE_SMTP_URL is');

function readSender(text: string): Sending['from'] {
  const [, name, bracketed, address = bracketed] = SENDER.exec(text) ?? [];
  if (address) return { name: name || 'Millrace', address };
  throw new SetupError(
    `MILLRACE_MAIL_FROM ${saying(text)}. Set it to the one address that mail comes from, ` +
      'such as millrace@example.com or "Approvals <millrace@example.com>".',
  );
}

function readPublicUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && ['http:', 'https:'].includes(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new SetupError(
    `MILLRACE_PUBLIC_URL ${saying(text)}. Links in mail need the address at which people open Millrace, ` +
      'with no path: set it to something like https://millrace.example.com.',
  );
}

export function readMailConfig(env: NodeJS.ProcessEnv): MailConfig {
  const setting = (name: string): string => env[name]?.trim() ?? '';
  if (!setting('MILLRACE_SMTP_URL')) return new MailConfig();
  return new MailConfig({
    server: readServer(setting('MILLRACE_SMTP_URL')),
    from: readSender(setting('MILLRACE_MAIL_FROM')),
    publicUrl: readPublicUrl(setting('MILLRACE_PUBLIC_URL')),
  });
}
