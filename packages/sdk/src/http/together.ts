import { MillraceError } from '../errors.ts';
import { mayRetry } from './retry.ts';

const MAX_PER_CALL = 250;

/** A longer item gains nothing from company, and could take the call past the server's limit. */
export const MAX_SHARING_LENGTH = 4096;

/** The longest that an item waits behind calls that are under way. */
const HOLD_MS = 50;

/**
 * Gives a function that collects items for `send`. They go at the end of this turn of the event loop, unless `atOnce`
 * calls are under way. Then they go as soon as one is answered, so the busier the server, the fewer and larger the calls.
 */
export function gatherer<Item>(send: (items: Item[]) => Promise<void>, atOnce = Infinity): (item: Item) => void {
  const ready: Item[] = [];
  let underWay = 0;
  let hold: NodeJS.Timeout | undefined;

  function flush(): void {
    clearTimeout(hold);
    hold = undefined;
    while (ready.length > 0) {
      underWay++;
      void send(ready.splice(0, MAX_PER_CALL)).finally(() => {
        underWay--;
        if (ready.length > 0) setImmediate(consider);
      });
    }
  }

  function consider(): void {
    if (underWay < atOnce || ready.length >= MAX_PER_CALL) flush();
    else if (ready.length > 0) hold ??= setTimeout(flush, HOLD_MS);
  }

  return (item) => {
    const count = ready.push(item);
    if (count === 1 || count === MAX_PER_CALL) setImmediate(consider);
  };
}

/** The call was repeated for as long as is allowed, so its items would fare no better alone. */
export const hasGivenUp = (error: unknown): boolean => error instanceof MillraceError && mayRetry(error, 'harmless');
