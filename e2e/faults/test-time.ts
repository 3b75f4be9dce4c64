import { paginate, type Millrace } from '@millrace/sdk';
import { expect } from 'vitest';
import { all, PATIENTLY } from '../sdk/support.ts';

/** Less than `startToClose` and the lease, so that a retry which is handed out on the way does not time out. */
export const STEP = '20s';

/** Waits until the workers have done all that they can at this time. Calls that hang are not waited for. */
export async function untilQuiet(millrace: Millrace, hung: Iterable<{ key: string }>): Promise<void> {
  async function busyJobs() {
    const jobs = await all(paginate((cursor) => millrace.searchJobs({ cursor, limit: 1000 })));
    const hanging = new Set(Array.from(hung, ({ key }) => key));
    return jobs.filter(
      ({ state, operationKey }) => state === 'available' || (state === 'leased' && !hanging.has(operationKey)),
    );
  }
  await expect.poll(busyJobs, PATIENTLY).toEqual([]);
}
