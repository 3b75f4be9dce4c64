import { findWait, waitGone, type Attempt } from '@millrace/engine';
import { statement } from '../database/sql.ts';
import { conflict, fromRejection, type ApiError } from '../http/api-error.ts';
import type { InstanceCopy } from '../instances/instance-copy.ts';
import { END_LEASES, type Lease } from '../jobs/leases.ts';
import { SET_ASIDE_MARK } from '../queues/rules.ts';
import { SetAsideRefusal } from '../set-aside/refusal.ts';
import { shortHashOf } from '../storage/hashes.ts';
import { splitKey } from '../storage/keys.ts';
import type { Decider } from './decider.ts';
import type { AnswerOrder, ExpireOrder, Request } from './orders.ts';

const ANSWERS = 'SELECT FROM history WHERE partition = $1 AND instance_key = $2 AND answer_id = $3';
/** In two halves, since only the later events have an index of their answers. */
const WAS_ANSWERED = statement<object>(
  `${ANSWERS} AND last_event <= 500 UNION ALL ${ANSWERS} AND last_event > 500 LIMIT 1`,
);

export const staleLease = (): ApiError =>
  conflict(
    'STALE_LEASE',
    'This lease token is not the current one of the job: its attempt has ended, or another has been handed out. ' +
      'Stop working on the job, and poll for the next.',
  );

const attemptOf = ({ attempt, worker, leasedAt }: Lease): Attempt => ({ attempt, worker, leasedAt });

/** A job's lease, after what this batch has done to it. */
function currentLease(decider: Decider, copy: InstanceCopy, jobKey: string): Lease | undefined {
  const lease = decider.set.leases.get(jobKey);
  const ranOut = decider.changes.get(copy.key)?.endedLeases.get(jobKey);
  if (!lease || ranOut === undefined) return lease;
  return ranOut ? { ...lease, until: null } : undefined;
}

async function isRepeat(
  { sql, changes }: Decider,
  { partition, key }: InstanceCopy,
  answerId: string,
): Promise<boolean> {
  if (changes.get(key)?.history.some((row) => row.answer_id === answerId)) return true;
  return (await sql.run(WAS_ANSWERED, partition, key, answerId)).length > 0;
}

export async function answerJob(decider: Decider, copy: InstanceCopy, request: Request<AnswerOrder>): Promise<void> {
  const { jobKey, leaseToken, answer } = request.order;
  const { serial } = splitKey(jobKey);
  const answerId = shortHashOf(serial, answer.type, leaseToken);
  if (copy.isSetAside) {
    if (await isRepeat(decider, copy, answerId)) return;
    throw new SetAsideRefusal(copy.key);
  }
  const lease = currentLease(decider, copy, jobKey);
  const gone = await copy.read(
    decider.sql,
    (state) => !findWait(state, 'job', serial) && waitGone(state, 'job', serial),
  );
  if (gone || lease?.token !== leaseToken) {
    if (await isRepeat(decider, copy, answerId)) return;
    throw gone ? fromRejection(gone) : staleLease();
  }
  const { change } = await decider.apply(copy, { serial, attempt: attemptOf(lease), ...answer }, request, answerId);
  change.endedLeases.set(jobKey, false);
}

export async function expireLease(decider: Decider, copy: InstanceCopy, request: Request<ExpireOrder>): Promise<void> {
  const { jobKey } = request.order;
  const lease = currentLease(decider, copy, jobKey);
  if (lease?.until == null || lease.until > decider.now) return;
  // No worker ever had this one.
  if (lease.token.startsWith(SET_ASIDE_MARK)) {
    await decider.sql.run(END_LEASES, copy.partition, [jobKey], false);
    return;
  }
  const failure = lease.isHeartbeatBound
    ? { message: `The worker "${lease.worker}" sent no heartbeat in time.`, timeout: 'heartbeat' as const }
    : { message: `The worker "${lease.worker}" gave no answer before its lease ran out.`, timeout: 'lease' as const };
  const { serial } = splitKey(jobKey);
  await decider.apply(copy, { type: 'FailJob', serial, attempt: attemptOf(lease), failure }, request);
}
