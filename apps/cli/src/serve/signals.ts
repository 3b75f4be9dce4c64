import { constants } from 'node:os';
import { warn } from '../output.ts';

/** Under `npm start`, one Ctrl-C arrives twice: from the terminal, and passed on by npm. */
const ECHO_MS = 1000;

/** Aborts at the first SIGINT or SIGTERM. A later one ends the process at once, which loses nothing acknowledged. */
export function listenForStop(): AbortSignal {
  const stop = new AbortController();
  let firstAt: number | undefined;
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.on(signal, () => {
      if (firstAt === undefined) {
        firstAt = performance.now();
        warn('Stopping once the work in hand is done. To stop at once, send the signal again.');
        stop.abort();
      } else if (performance.now() - firstAt > ECHO_MS) {
        process.exit(128 + constants.signals[signal]);
      }
    });
  }
  return stop.signal;
}
