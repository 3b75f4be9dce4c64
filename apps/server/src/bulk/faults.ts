import { isLockTimeout, isRace, isUnavailable } from '../database/errors.ts';
import { ApiError } from '../http/api-error.ts';
import { outcomeOf, type Outcome } from '../receipts/receipt.ts';
import { report } from '../support/report.ts';

const FAULT = {
  status: 500,
  code: 'INTERNAL_ERROR',
  detail: "Millrace failed on this instance, and changed nothing. See the server's log, and run `millrace verify`.",
};

const isPassing = (error: unknown): boolean =>
  error instanceof ApiError || isUnavailable(error) || isLockTimeout(error) || isRace(error);

/** One damaged instance must not hold up a whole list, so its fault is a refusal. Only what may pass is thrown. */
export async function outcomeForOne<Value>(work: () => Promise<Value>): Promise<Outcome<Value>> {
  try {
    return await outcomeOf(work);
  } catch (error) {
    if (isPassing(error)) throw error;
    report('A bulk operation or its dry run failed on an instance, which its results name', error);
    return { refusal: FAULT };
  }
}
