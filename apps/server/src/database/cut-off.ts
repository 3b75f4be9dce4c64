import type { Socket } from 'node:net';
import type pg from 'pg';
import { DatabaseUnavailable } from './errors.ts';

/** Fails whatever waits on a connection. Unlike `end()`, it needs nothing of the other side. */
export function cutOff(client: pg.Client, why: string): void {
  client.connection.stream.destroy(new DatabaseUnavailable(why));
}

/**
 * Cuts the connection off in so many seconds, unless the function that it returns is called first. It counts ticks, so a
 * stall of this process is not taken for the database's silence.
 */
export function cutOffAfter(client: pg.Client, seconds: number, eachSecond?: () => void): () => void {
  let ticks = 0;
  const timer = setInterval(() => {
    if (++ticks === seconds) cutOff(client, `no answer came within ${seconds} s`);
    eachSecond?.();
  }, 1000);
  return () => clearInterval(timer);
}

const bytesFrom = (clients: pg.Client[]): number =>
  clients.reduce((sum, { connection }) => sum + ((connection.stream as Partial<Socket>).bytesRead ?? 0), 0);

/**
 * As `cutOffAfter`, but it counts only seconds in a row in which neither it nor any of `others` hears a thing. A host that is
 * merely slow would only get slower if all its connections were made anew.
 */
export function cutOffIfSilent(client: pg.Client, others: pg.Client[], seconds: number, atMost: number): () => void {
  const all = [client, ...others];
  let [heard, silent] = [bytesFrom(all), 0];
  return cutOffAfter(client, atMost, () => {
    const before = heard;
    heard = bytesFrom(all);
    silent = heard === before ? silent + 1 : 0;
    if (silent === seconds) cutOff(client, `no answer came within ${seconds} s`);
  });
}
