import { constants } from 'node:os';
import { warn } from '../output.ts';

/** Under `npm start`, one Ctrl-C may arrive twice: from the terminal, and passed on by npm. */
const ECHO_MS = 1000;
const PARENT_CHECK_MS = 250;
/** A script of npm or npx that does nothing but run this command in the foreground. */
const OWN_SCRIPT = /^(?:['"]?millrace['"]?(?: [^&]*)?|node scripts\/start\.mjs)$/;

/** npm passes a signal only to the shell that it put in between, and some shells then end without passing it on. */
function whenLeftByNpm(act: () => void): void {
  if (!OWN_SCRIPT.test(process.env.npm_lifecycle_script ?? '')) return;
  const shell = process.ppid;
  setInterval(() => process.ppid !== shell && act(), PARENT_CHECK_MS).unref();
}

/** Aborts at the first SIGINT or SIGTERM. A later one ends the process at once, which loses nothing acknowledged. */
export function listenForStop(): AbortSignal {
  const stop = new AbortController();
  let askedAt = Infinity;
  function ask(): void {
    if (stop.signal.aborted) return;
    askedAt = performance.now();
    warn('Stopping once the work in hand is done. To stop at once, send the signal again.');
    stop.abort();
  }
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.on(signal, () => {
      if (performance.now() - askedAt > ECHO_MS) process.exit(128 + constants.signals[signal]);
      ask();
    });
  }
  whenLeftByNpm(ask);
  return stop.signal;
}
