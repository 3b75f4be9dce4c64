import type { Json, LeasedJob, Variables } from '@millrace/api';
import { findWait } from '@millrace/engine';
import type { Sql } from '../database/sql.ts';
import { MAX_PAGE_BYTES } from '../http/paging.ts';
import { InstanceFault } from '../instances/instance-fault.ts';
import type { InstanceStore } from '../instances/instance-store.ts';
import { decode } from '../storage/codec.ts';
import { splitKey } from '../storage/keys.ts';
import { distinct, must } from '../support/collections.ts';
import { report } from '../support/report.ts';
import type { WorkingSet } from '../write-path/working-set.ts';
import type { Candidate } from './claims.ts';
import { jobView } from './job-view.ts';
import { measure } from './large-values.ts';

export type Offer = Omit<LeasedJob, 'leaseToken'>;

const only = (names: string[], variables: Variables): Variables =>
  Object.fromEntries(Object.entries(variables).filter(([name]) => names.includes(name)));

/** What workers would be sent of these jobs. It stops early once that would fill a page. */
export async function offersOf(
  { sql, set, store }: { sql: Sql; set: WorkingSet; store: InstanceStore },
  candidates: Candidate[],
  fetchVariables: string[] | undefined,
): Promise<{ offers: Offer[]; unreadable: string[] }> {
  const instanceOf = ({ key }: Candidate): string => splitKey(key).instanceKey;
  await set.loadMore(
    distinct(candidates.map(instanceOf)),
    new Set(candidates.filter(({ tracked }) => tracked).map(instanceOf)),
  );

  const result = { offers: [] as Offer[], unreadable: [] as string[] };
  let bytes = 0;
  for (const { key, checkpoint } of candidates) {
    if (bytes > MAX_PAGE_BYTES) break;
    const { instanceKey, serial } = splitKey(key);
    // It became available after the other jobs of its instance were marked.
    if (set.copies.get(instanceKey)?.isSetAside) {
      result.unreadable.push(key);
      continue;
    }
    try {
      const offer = await store.view(sql, must(set.copies.get(instanceKey), `instance ${instanceKey}`), (state) => {
        const job = must(findWait(state, 'job', serial), `job ${key} in its instance`);
        const view = jobView(instanceKey, state, job);
        if (fetchVariables) view.variables = only(fetchVariables, view.variables);
        // Measuring is worth its cost only where the instance holds much.
        if (state.variableBytes < 16_384) bytes += state.variableBytes;
        else for (const value of Object.values(view.variables)) bytes += measure(value);
        return Object.assign(view, {
          heartbeatMs: job.heartbeatMs,
          checkpoint: checkpoint && decode<Json>('value', checkpoint),
        });
      });
      result.offers.push(offer);
    } catch (error) {
      if (sql.hasFailed) throw error;
      if (error instanceof InstanceFault) store.noteFault(error);
      else report(`Job ${key} cannot be handed out. Run \`millrace verify\``, error);
      result.unreadable.push(key);
    }
  }
  return result;
}
