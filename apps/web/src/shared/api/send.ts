import { untilSignedInAgain } from '../session/session-state.ts';
import { isProblem, noAnswer, problemIn } from './problem.ts';

export interface Outgoing {
  method: string;
  url: string;
  body?: unknown;
  file?: File;
  signal?: AbortSignal;
  idempotencyKey?: string;
  /** A 401 is this call's own answer, rather than a reason to sign in again. */
  signedOutIsFine?: boolean;
}

const MAX_UNANSWERED = 100;

/** The keys of calls that have had no clear answer. Making such a call again is a repeat, and takes effect once. */
const unanswered = new Map<string, string>();

/** `crypto.randomUUID` is missing from pages that are served by plain HTTP. */
export const randomId = (): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, '0')).join('');

async function exchange({ method, url, body, file, signal, idempotencyKey }: Outgoing): Promise<unknown> {
  const headers = new Headers({ 'x-millrace': '1' });
  if (idempotencyKey) headers.set('idempotency-key', idempotencyKey);
  if (method !== 'GET') headers.set('content-type', file ? 'application/octet-stream' : 'application/json');
  const content = method === 'GET' ? undefined : (file ?? JSON.stringify(body ?? {}));
  const lost = (error: unknown): never => {
    throw signal?.aborted ? error : noAnswer();
  };
  const response = await fetch(url, { method, headers, body: content, signal, cache: 'no-store' }).catch(lost);
  if (!response.ok) throw await problemIn(response);
  return response.json().catch(lost);
}

/** When the session has ended, the call waits until the same person has signed in again, and then goes on. */
async function exchangeSignedIn(call: Outgoing): Promise<unknown> {
  for (;;) {
    try {
      return await exchange(call);
    } catch (error) {
      if (!isProblem(error) || error.status !== 401 || call.signedOutIsFine) throw error;
      await untilSignedInAgain();
    }
  }
}

export async function send(call: Outgoing): Promise<unknown> {
  const { method, url, body, file } = call;
  if (method === 'GET' || call.signedOutIsFine || call.idempotencyKey) return exchangeSignedIn(call);
  const identity = JSON.stringify([url, body, file?.size, file?.lastModified]);
  const idempotencyKey = unanswered.get(identity) ?? randomId();
  unanswered.set(identity, idempotencyKey);
  if (unanswered.size > MAX_UNANSWERED) unanswered.delete(unanswered.keys().next().value ?? '');
  try {
    const answer = await exchangeSignedIn({ ...call, idempotencyKey });
    unanswered.delete(identity);
    return answer;
  } catch (error) {
    if (!isProblem(error) || !error.isPassing) unanswered.delete(identity);
    throw error;
  }
}
