import { MillraceError } from '../errors.ts';
import { mayRetry } from './retry.ts';

const MAX_PER_CALL = 250;

/** A longer item gains nothing from company, and could take the call past the server's limit. */
export const MAX_SHARING_LENGTH = 4096;

/** Gives a function that collects the items of one turn of the event loop for `send`. None waits for a later one. */
export function gatherer<Item>(send: (items: Item[]) => Promise<void>): (item: Item) => void {
  const ready: Item[] = [];
  const flush = (): void => {
    while (ready.length > 0) void send(ready.splice(0, MAX_PER_CALL));
  };
  return (item) => {
    if (ready.push(item) === 1) setImmediate(flush);
  };
}

/** The call was repeated for as long as is allowed, so its items would fare no better alone. */
export const hasGivenUp = (error: unknown): boolean => error instanceof MillraceError && mayRetry(error, 'harmless');
