import { isActivity } from '@millrace/bpmn';
import { closeDoubt } from '../effects/ledger.ts';
import type { EventOf } from '../events.ts';
import { nameOf } from '../jobs/giving-up.ts';
import { reviewAttributes } from '../search/attributes.ts';
import { allEffects, isDoubtful, type Effect } from '../state/effects.ts';
import { ROOT, waitsOf, type InstanceState } from '../state/instance.ts';
import { isEmpty } from '../state/records.ts';
import { labelCase, resultOfRequest } from '../tasks/labels.ts';
import { cancelWaits, terminateChildren } from './closing.ts';
import { ownerOf } from './incidents.ts';
import { about, type Run } from './run.ts';

type Ending = Omit<EventOf<'InstanceEnded'>, 'type'>;

const MAX_LISTED = 100;
const MAX_NAMED = 5;

const ENDED = {
  completed: 'completed',
  continued: 'continued as new',
  terminated: 'was terminated',
  canceled: 'was cancelled',
  timedOut: 'timed out',
};

/**
 * One that ends as drawn is meant to leave its effects, but not those in doubt, those of a step that was interrupted, or
 * those that a compensation did not get to. An undoing counts only while it is in doubt.
 */
function leftBehind(state: InstanceState, { status }: Ending, keptEffects: number): Effect[] {
  const isAsDrawn = status === 'completed' || status === 'continued';
  const { doubtful = 0, interrupted = {}, undoCutShort } = state.ledger ?? {};
  if (isAsDrawn && doubtful === 0 && isEmpty(interrupted) && !undoCutShort) return [];
  return allEffects(state).filter(({ state: found, role, compensates }, number) => {
    if (number < keptEffects) return false;
    if (isDoubtful(found)) return true;
    return (
      found === 'applied' &&
      compensates === undefined &&
      (!isAsDrawn || number in interrupted || (undoCutShort && role === 'compensable'))
    );
  });
}

/** Only a handler on the call undoes what a completed child did, and only a terminate does not run that. */
function callsLeftBehind(run: Run, { status, byReset }: Ending): string[] {
  if (byReset || status === 'completed' || status === 'continued') return [];
  return (run.state.callsWithEffects ?? []).filter((elementId) => {
    const node = run.process.nodes.get(elementId);
    return status === 'terminated' || !node || !isActivity(node) || node.compensationHandlerId === undefined;
  });
}

function reportEffects(run: Run, ending: Ending, keptEffects: number): void {
  const { status } = ending;
  const left = leftBehind(run.state, ending, keptEffects);
  const calls = callsLeftBehind(run, ending);
  const count = left.length + calls.length;
  if (count === 0) return;
  const named = [
    ...left.slice(0, MAX_NAMED).map((effect) => `${nameOf(run, effect)} (${effect.state})`),
    ...calls.map((elementId) => `those of the workflow that ${nameOf(run, { elementId })} called`),
  ].slice(0, MAX_NAMED);
  const more = count > MAX_NAMED ? `, and ${count - MAX_NAMED} more` : '';
  const list = `${named.join(', ')}${more}`;
  run.emit({
    type: 'OwnerNotified',
    elementId: run.process.id,
    reason: 'effectsStanding',
    owner: ownerOf(run, run.activation(ROOT)).owner,
    message: ending.byReset
      ? `The workflow was reset to before these effects, which stand: ${list}. Check whether they should be undone if the new run does not come to them again.`
      : `The workflow ${ENDED[status]}, and left these effects standing: ${list}. Check whether they should be undone.`,
    effects: left
      .slice(0, MAX_LISTED)
      .map(({ elementId, operationKey, state }) => ({ elementId, operationKey, state })),
  });
}

/** The workflow's own time-outs. */
export function disarmDeadline(run: Run): void {
  for (const wait of waitsOf(run.state, run.activation(ROOT))) {
    if (wait.kind === 'timer' && wait.purpose && wait.of === undefined)
      run.emit({ type: 'TimerCanceled', ...about(wait) });
  }
}

/** Stops whatever still runs, without undoing it, and ends the instance. `keptEffects` are a new run's to answer for. */
export function endInstance(run: Run, ending: Ending, keptEffects = 0): void {
  const root = run.activation(ROOT);
  run.ending = 'atOnce';
  terminateChildren(run, root);
  for (const activation of run.state.doubts?.slice() ?? []) closeDoubt(run, { activation });
  cancelWaits(run, root);
  disarmDeadline(run);
  reportEffects(run, ending, keptEffects);
  labelCase(run, ending.status === 'completed' ? resultOfRequest(run) : undefined);
  reviewAttributes(run);
  run.emit({ type: 'InstanceEnded', ...ending });
}
