import { Millrace } from '@millrace/sdk';
import { Failure, WRONG_USAGE } from './failure.ts';

/** Long enough for a dropped connection, and short enough that a wrong address is reported promptly. */
const RETRY_FOR_MS = 2000;

/** A client of the server that the environment names. A `patient` one rides out a restart of it. */
export function connect({ patient = false } = {}): Millrace {
  if (!process.env.MILLRACE_API_KEY?.trim()) {
    throw new Failure(
      'There is no API key. Set MILLRACE_API_KEY to the key that `millrace serve` printed.',
      WRONG_USAGE,
    );
  }
  return new Millrace(patient ? {} : { retryForMs: RETRY_FOR_MS });
}
