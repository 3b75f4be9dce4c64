import { actsOutside, effectRoleOf, jobOf, leadsBack } from '@millrace/bpmn';
import { nameOf, parkJob } from '../jobs/giving-up.ts';
import { Fault } from '../run/incidents.ts';
import type { Run } from '../run/run.ts';
import { armFor, timersOf } from '../run/timers.ts';
import type { Activation } from '../state/activation.ts';
import { effectOf } from '../state/effects.ts';
import type { Grant, Use } from '../state/grants.ts';
import type { JobWait } from '../state/waits.ts';
import { askAgain, type Lapsed } from './asking-again.ts';
import { grantsOver, isUsed, type Held } from './carrying.ts';
import { lapseOf, ofGrant } from './granting.ts';

// A step acts on a grant when its job is handed to a worker, its child is started or its task is created. Until then a
// lapsed grant stops it. From then on nothing does, unless the job is known to have done nothing.

export const APPROVAL_LAPSED = 'APPROVAL_LAPSED';

export const useOf = ({ grant, carrier }: Held): Use | undefined =>
  grant.uses.find((use) => use.carrier === carrier.id);

const isActing = (run: Run, step: Activation): boolean => step.role === 'step' && actsOutside(run.node(step.elementId));

/** Listeners and status jobs are not a step's own work. */
const isOwnWork = ({
  position,
  asksAbout,
  interrupted,
}: Pick<JobWait, 'position' | 'asksAbout' | 'interrupted'>): boolean =>
  (position?.stage ?? 'work') === 'work' && asksAbout === undefined && !interrupted;

/** A step with `millrace:effect` is never taken for rework. */
export function wayBack(run: Run, step: Activation, grant: Grant): ReturnType<typeof leadsBack> {
  const node = run.node(step.elementId);
  return effectRoleOf(node) ? 'never' : leadsBack(run.process, node, run.node(grant.elementId));
}

/** The grants that must still hold for a step to act. Once another branch has acted, only an effect is held to them. */
function grantsNeededBy(run: Run, step: Activation): Grant[] {
  const hasEffect = effectRoleOf(run.node(step.elementId)) !== undefined;
  return grantsOver(run, step)
    .filter((held) => !useOf(held) && (hasEffect || !isUsed(held.grant)) && wayBack(run, step, held.grant) !== 'always')
    .map(({ grant }) => grant);
}

function lapsedFor(run: Run, step: Activation): Lapsed[] {
  return grantsNeededBy(run, step).flatMap((grant) => {
    const reason = lapseOf(run, grant);
    return reason ? { grant, reason } : [];
  });
}

function obstacleTo(run: Run, step: Activation, grant: Grant): string | undefined {
  if (isUsed(grant)) return 'another branch has acted on it already';
  if (!grant.anchor) return 'that would do other work a second time';
  return wayBack(run, step, grant) === 'maybe' ? 'this step may be part of the way back to it' : undefined;
}

/** Asks again if that can be done, and says so. Otherwise it gives the fault to park the step with. */
function stop(run: Run, step: Activation, lapsed: Lapsed[]): Fault | undefined {
  for (const { grant, reason } of lapsed) {
    const obstacle = obstacleTo(run, step, grant);
    if (obstacle === undefined) continue;
    const what = reason === 'expired' ? 'has expired' : 'was decided on evidence that has changed since';
    return new Fault(
      APPROVAL_LAPSED,
      `${nameOf(run, step)} has not been done, because the approval ${nameOf(run, grant)} ${what}. It cannot be asked for ` +
        `again here: ${obstacle}. Cancel the case or take an error path; or get a new approval by other means and ` +
        'retry, which goes on without one and records who did so.',
    );
  }
  askAgain(run, lapsed);
  return undefined;
}

/** Before a step's work. If it may not act, it has been withdrawn by the time that this returns, or this throws. */
export function mayAct(run: Run, step: Activation): boolean {
  const lapsed = isActing(run, step) ? lapsedFor(run, step) : [];
  if (lapsed.length === 0) return true;
  const fault = stop(run, step, lapsed);
  if (fault) throw fault;
  return false;
}

/** Without `job`, it cannot be taken back. Nor can it once a second job has acted under the same carrier. */
export function useGrants(run: Run, step: Activation, job?: Use['job']): void {
  for (const held of grantsOver(run, step)) {
    const earlier = useOf(held);
    if (earlier && (!earlier.job || earlier.job.serial === job?.serial)) continue;
    const despite = !earlier && !job && lapsedFor(run, step).find(({ grant }) => grant === held.grant)?.reason;
    run.emit({
      type: 'ApprovalUsed',
      ...ofGrant(held.grant),
      usedBy: step.elementId,
      carrier: held.carrier.id,
      ...(job && !earlier && { job }),
      ...(despite && { despite }),
    });
  }
}

/** After a step's work has begun. One that has a job acts only when a worker gets it. */
export function noteWorkBegun(run: Run, step: Activation): void {
  if (isActing(run, step) && !jobOf(run.node(step.elementId))) useGrants(run, step);
}

/** A step that was marked as done has acted too, and so has one that its owner lets go on without a valid approval. */
export function noteResolved(run: Run, step: Activation, code: string, action: 'retry' | 'complete' | 'throw'): void {
  if (isActing(run, step) && (action === 'complete' || code === APPROVAL_LAPSED)) useGrants(run, step);
}

/** Whether the engine must hear when this job is handed out. */
export const dependsOnGrant = (run: Run, step: Activation, position: JobWait['position']): boolean =>
  isOwnWork({ position }) && grantsOver(run, step).some((held) => !useOf(held) || useOf(held)?.job);

export function noteHandOut(run: Run, job: JobWait, attempt: number): void {
  if (run.state.grants && isOwnWork(job))
    useGrants(run, run.activation(job.activation), { serial: job.serial, attempt });
}

/** With `attempt`, only that one is known to have done nothing, so it must also have been the first that could have. */
export function returnGrants(run: Run, job: JobWait, attempt?: number): void {
  for (const held of run.state.grants ? grantsOver(run, run.activation(job.activation)) : []) {
    const user = useOf(held)?.job;
    if (user?.serial !== job.serial || (attempt !== undefined && user.attempt !== attempt)) continue;
    run.emit({ type: 'ApprovalReturned', ...ofGrant(held.grant), carrier: held.carrier.id });
  }
}

/** Arms the timer that takes a job off offer when a grant lapses. A hand-out lets a timer that is due go first. */
export function guardOffer(run: Run, job: JobWait): void {
  if (!run.state.grants || !isOwnWork(job)) return;
  const effect = job.effect === undefined ? undefined : effectOf(run.state, job.effect).state;
  if (effect === 'absent' || effect === 'intended') returnGrants(run, job);
  const times = grantsNeededBy(run, run.activation(job.activation)).map((grant) =>
    lapseOf(run, grant) ? run.now : (grant.expiresAt ?? Infinity),
  );
  const dueAt = Math.min(...times);
  const isArmed = timersOf(run, job).some((timer) => timer.purpose === 'approval' && timer.dueAt <= dueAt);
  if (dueAt < Infinity && !isArmed) armFor(run, job, 'approval', dueAt);
}

export function ringApprovalTimer(run: Run, job: JobWait): void {
  const step = run.activation(job.activation);
  const lapsed = job.status === 'ready' ? lapsedFor(run, step) : [];
  const fault = lapsed.length > 0 && stop(run, step, lapsed);
  if (fault) parkJob(run, job, fault);
}
