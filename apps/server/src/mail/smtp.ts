import { once } from 'node:events';
import { connect } from 'node:net';
import { createTransport } from 'nodemailer';
import { encodeWord } from 'nodemailer/lib/mime-funcs';
import type { Content } from './compose.ts';
import type { Sending } from './config.ts';

export interface Mail extends Content {
  /** The same at every try, so that a mail program can drop a repeat. */
  messageId: string;
  to: { name: string; address: string };
}

/**
 * - `refused`: this mail will never be taken.
 * - `deferred`: this mail is not taken now, though others may be.
 * - `outage`: no mail is taken now.
 */
export interface Setback {
  kind: 'refused' | 'deferred' | 'outage';
  cause: string;
}

interface SmtpError extends Error {
  code?: string;
  command?: string;
  response?: string;
  responseCode?: number;
}

const CONNECT_MS = 15_000;
const SILENCE_MS = 60_000;
/** "Shutting down" and "sign in first", which a server may answer to any command. */
const ABOUT_THE_SERVER: readonly number[] = [421, 530];
/** A policy, such as one against relaying, is more often a mistake in the set-up than a word about the address. */
const BY_POLICY = /^5\d\d[ -]5\.7\./;

function kindOf({ code, command = '', response = '', responseCode }: SmtpError): Setback['kind'] {
  if (code === 'EENVELOPE' && command === 'API') return 'refused';
  if (!responseCode || ABOUT_THE_SERVER.includes(responseCode) || !['RCPT TO', 'DATA'].includes(command))
    return 'outage';
  return responseCode >= 500 && !BY_POLICY.test(response) ? 'refused' : 'deferred';
}

/** Text that looks like an encoded word would be decoded by the reader, so it is encoded itself. */
const asHeaderText = (text: string): string => (text.includes('=?') ? encodeWord(text, 'B', 52) : text);

/** Sends one mail on a connection of its own, which `cutOff` ends. */
export async function sendMail(sending: Sending, mail: Mail, cutOff: AbortSignal): Promise<Setback | undefined> {
  const { host, port, tls, auth } = sending.server;
  const socket = connect({ host, port, noDelay: true }).on('error', () => undefined);
  const end = (cause: string): unknown => socket.destroy(new Error(cause));
  const stop = (): unknown => end('Millrace is stopping');
  const tooSlow = setTimeout(() => end(`No connection to ${host} port ${port} within ${CONNECT_MS} ms`), CONNECT_MS);
  cutOff.addEventListener('abort', stop);
  try {
    cutOff.throwIfAborted();
    await once(socket, 'connect').finally(() => clearTimeout(tooSlow));
    await createTransport({
      connection: socket,
      host,
      port,
      auth,
      secure: tls === 'implicit',
      requireTLS: tls === 'required',
      ignoreTLS: tls === 'off',
      socketTimeout: SILENCE_MS,
      disableFileAccess: true,
      disableUrlAccess: true,
    }).sendMail({
      ...mail,
      from: sending.from,
      subject: asHeaderText(mail.subject),
      to: { ...mail.to, name: asHeaderText(mail.to.name) },
      // Absence notices are not sent in answer to these.
      headers: { 'Auto-Submitted': 'auto-generated', 'X-Auto-Response-Suppress': 'All' },
    });
    return undefined;
  } catch (error) {
    const failure = error as SmtpError;
    socket.destroy();
    return { kind: kindOf(failure), cause: failure.message || String(failure.code) };
  } finally {
    clearTimeout(tooSlow);
    cutOff.removeEventListener('abort', stop);
  }
}
