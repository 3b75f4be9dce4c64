import type { Json, JsonObject } from '@millrace/feel';
import { closeDoubt, setEffect } from '../effects/ledger.ts';
import { advance } from '../run/lifecycle.ts';
import { passOut } from '../run/mappings.ts';
import type { Run } from '../run/run.ts';
import { acceptResult, setLocal } from '../run/variables.ts';
import { effectOf } from '../state/effects.ts';
import { after } from '../state/position.ts';
import { isEmpty } from '../state/records.ts';
import type { JobWait } from '../state/waits.ts';

/** The flow has moved on, so the result goes only to the handler that will undo it. */
function finishInterrupted(run: Run, job: JobWait, variables: JsonObject): void {
  const { record } = effectOf(run.state, job.effect ?? -1);
  if (record !== undefined && !isEmpty(variables))
    run.emit({ type: 'UndoAmended', elementId: job.elementId, record, variables });
  closeDoubt(run, job);
}

/** Goes on after a job, with its result. A start listener's is for its element; an end listener's, for the scope. */
export function finishJob(run: Run, job: JobWait, variables: JsonObject, receipt: Json = variables): void {
  setEffect(run, job.effect, 'applied', receipt);
  if (job.interrupted) return finishInterrupted(run, job, variables);
  const { position = { stage: 'work' } } = job;
  const activation = run.activation(job.activation);
  if (position.stage === 'startListeners') setLocal(run, activation, variables);
  else if (position.stage === 'endListeners') passOut(run, activation, variables);
  else acceptResult(run, activation, variables);
  advance(run, activation, after(position));
}
