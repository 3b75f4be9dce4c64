import { quote } from '../quote.ts';

/** A date, duration or cycle that cannot be used. The message names the cause and gives a valid example. */
export class TimeError extends Error {
  override readonly name = 'TimeError';

  constructor(value: string, cause: string, example: string) {
    super(`${quote(value)} ${cause}. Write, for example, ${example}.`);
  }
}
