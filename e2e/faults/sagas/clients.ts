import { setTimeout as delay } from 'node:timers/promises';
import { Millrace, MillraceError } from '@millrace/sdk';

export interface Access {
  urls: string[];
  apiKey: string;
  namespace: string;
  leaseMs: number;
}

const PAUSE_MS = 100;

/** A client that knows every node, and begins with the one at `index`. It soon leaves a node that is silent. */
export function clientAt({ urls, apiKey, namespace, leaseMs }: Access, index: number): Millrace {
  const first = index % urls.length;
  const url = [...urls.slice(first), ...urls.slice(0, first)].join(',');
  return new Millrace({ url, apiKey, namespace, requestTimeoutMs: 3 * leaseMs, retryForMs: 3000 });
}

/** No answer, or one that asks for the call again. */
export const isPassing = (status: number) => [0, 408, 429, 502, 503, 504].includes(status);

export const describeProblem = ({ status, code, detail }: { status: number; code?: string; detail?: string }) =>
  `${status} ${code}: ${detail}`;

/**
 * Repeats a call, which must be safe to repeat, through an outage of any length. It resolves with nothing if the call is
 * refused, or once `signal` has fired. `complain` hears of every answer that an outage does not explain.
 */
export async function untilAnswered<Answer>(
  call: () => Promise<Answer>,
  complain: (detail: string) => void,
  signal?: AbortSignal,
): Promise<Answer | undefined> {
  while (!signal?.aborted) {
    try {
      return await call();
    } catch (error) {
      if (signal?.aborted) break;
      if (!(error instanceof MillraceError)) throw error;
      if (!isPassing(error.status)) {
        complain(describeProblem(error));
        if (error.status < 500) break;
      }
      await delay(PAUSE_MS);
    }
  }
  return undefined;
}
