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
export function cutOffAfter(client: pg.Client, seconds: number): () => void {
  let ticks = 0;
  const timer = setInterval(() => {
    if (++ticks === seconds) cutOff(client, `no answer came within ${seconds} s`);
  }, 1000);
  return () => clearInterval(timer);
}
