import { setTimeout as delay } from 'node:timers/promises';
import type { MillraceError } from '../errors.ts';
import type { Repeat } from './endpoints.ts';
import { systemCode } from './replies.ts';

const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 2000;

/** The request never left this machine. */
const NOT_SENT = new Set(['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN']);
/** Waiting mends neither a certificate nor a peer that speaks another protocol. */
const LASTING = /CERT|SSL|TLS|^EPROTO$|^HPE_|^UNABLE_TO_/;
/** With 408, 502 and 504, a proxy says that it lost the call. */
const PASSING_STATUSES = new Set([408, 429, 502, 503, 504]);

export function mayRetry({ status, cause }: MillraceError, repeat: Repeat): boolean {
  if (repeat === 'never') return status === 429 || NOT_SENT.has(systemCode(cause));
  return status === 0 ? !LASTING.test(systemCode(cause)) : PASSING_STATUSES.has(status);
}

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
