import type { Run } from '../run/run.ts';
import { openWaits, type InstanceState } from '../state/instance.ts';
import { variableIn } from '../tasks/evidence.ts';
import { changesSince, ofGrant } from './granting.ts';
import { guardOffer } from './using.ts';

const carriedGrants = ({ activations }: InstanceState): Set<number> =>
  new Set(
    Object.values(activations).flatMap(({ grants = [], yields = [], tokenGrants = {} }) => [
      ...grants,
      ...yields,
      ...Object.values(tokenGrants).flat(2),
    ]),
  );

/** At the end of a command: forgets the grants that nothing carries, and notes those whose evidence has changed. */
export function reviewGrants(run: Run, changed: Set<string>): void {
  const { state } = run;
  if (!state.grants) return;
  const carried = carriedGrants(state);
  let isAnyOutdated = false;
  for (const grant of Object.values(state.grants)) {
    const isTouched =
      !grant.outdated && grant.watched.some(({ path }) => changed.has(variableIn(path)) || changed.has(path));
    const changes = isTouched && carried.has(grant.id) ? changesSince(run, grant) : [];
    if (!carried.has(grant.id)) run.emit({ type: 'ApprovalClosed', ...ofGrant(grant) });
    else if (changes.length > 0) run.emit({ type: 'ApprovalOutdated', ...ofGrant(grant), changes });
    isAnyOutdated ||= changes.length > 0;
  }
  if (isAnyOutdated) for (const job of openWaits(state, 'job')) if (job.status === 'ready') guardOffer(run, job);
}
