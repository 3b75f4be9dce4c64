import type { Json, JsonObject } from '@millrace/feel';
import { closeDoubt, setEffect } from '../effects/ledger.ts';
import type { Attempt } from '../events.ts';
import { cancelWait } from '../run/closing.ts';
import { abridge } from '../run/incidents.ts';
import { about, type Run } from '../run/run.ts';
import { disarm } from '../run/timers.ts';
import { findWait } from '../state/instance.ts';
import { must } from '../state/records.ts';
import type { JobWait } from '../state/waits.ts';
import { finishJob } from './finishing.ts';
import { effectPartial, parkJob } from './giving-up.ts';
import { failAttempt, retryAbsent } from './retrying.ts';

const asVariables = (result: Json | undefined): JsonObject =>
  typeof result === 'object' && result !== null && !Array.isArray(result) ? result : {};

/** Acts on the answer of a status job: `{ effect: "applied" | "absent" | "partial" | "unknown", result? }`. */
export function takeStatus(run: Run, job: JobWait, attempt: Attempt, answer: JsonObject): void {
  const { effect, result } = answer;
  if (effect !== 'applied' && effect !== 'absent' && effect !== 'partial') {
    const given = abridge(JSON.stringify(effect ?? null), 100);
    const wrong = `Its "effect" was ${given}, but must be "applied", "absent", "partial" or "unknown".`;
    return failAttempt(run, job, attempt, { message: effect === 'unknown' ? 'It answered "unknown".' : wrong });
  }
  const doubtful = must(findWait(run.state, 'job', job.asksAbout ?? 0), 'doubtful job');
  disarm(run, job);
  run.emit({ type: 'JobCompleted', ...about(job), ...attempt, variables: answer });
  if (effect === 'applied') {
    cancelWait(run, doubtful);
    return finishJob(run, doubtful, asVariables(result), result ?? {});
  }
  setEffect(run, doubtful.effect, effect, effect === 'partial' ? result : undefined);
  if (doubtful.interrupted) closeDoubt(run, doubtful);
  else if (effect === 'absent') retryAbsent(run, doubtful);
  else parkJob(run, doubtful, effectPartial(run, doubtful, result));
}
