import { setTimeout as delay } from 'node:timers/promises';
import type { MillraceError } from '../errors.ts';
import { NOT_CONNECTED } from './connection.ts';
import type { Repeat } from './endpoints.ts';
import { STALE_EPOCH, systemCode, UNEXPECTED_ANSWER } from './replies.ts';

const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 2000;

/** The request never left this machine. */
const NOT_SENT = new Set(['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', NOT_CONNECTED]);
/** Waiting mends neither a certificate nor a peer that speaks another protocol. */
const LASTING = /CERT|SSL|TLS|^EPROTO$|^HPE_|^UNABLE_TO_/;
/** With 408, 502 and 504, a proxy says that it lost the call. */
const PASSING_STATUSES = new Set([408, 429, 502, 503, 504]);

const hadNoEffect = ({ status, code, cause }: MillraceError): boolean =>
  status === 429 || code === STALE_EPOCH || NOT_SENT.has(systemCode(cause));

export const isSafeToRepeat = (error: MillraceError, repeat: Repeat): boolean =>
  repeat !== 'never' || hadNoEffect(error);

export function mayRetry(error: MillraceError, repeat: Repeat): boolean {
  const { status, cause } = error;
  const isPassing = status === 0 ? !LASTING.test(systemCode(cause)) : PASSING_STATUSES.has(status);
  return isPassing && isSafeToRepeat(error, repeat);
}

/** Another node may do better. With 429 it would not: that is about the caller. */
export const blamesNode = ({ status, code }: MillraceError): boolean =>
  status !== 429 && (status === 0 || PASSING_STATUSES.has(status) || code === UNEXPECTED_ANSWER);

/** Doubles with each failure. The jitter keeps clients from all coming back to a restarted server at once. */
export function backOffMs(failures: number): number {
  const ceiling = Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** (failures - 1));
  return ceiling * (0.5 + Math.random() / 2);
}

/** `Retry-After` holds seconds or a date. */
export function retryAfterMs(header: string | undefined, now: number): number {
  if (header === undefined) return 0;
  const ms = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - now;
  return ms > 0 ? ms : 0;
}

/** Ends early, and without an error, when the signal fires. */
export const pause = (ms: number, signal?: AbortSignal): Promise<void> =>
  delay(ms, undefined, { signal }).catch(() => undefined);
