import { isActivity, type FlowNode } from '@millrace/bpmn';
import { Rejected } from '../commands/rejection.ts';
import { canStart } from '../elements/ad-hoc-sub-process.ts';
import { nameOf } from '../jobs/giving-up.ts';
import { isBusy } from '../run/lifecycle.ts';
import type { Run } from '../run/run.ts';
import { compensationSubProcessOf } from '../run/undo.ts';
import type { Activation } from '../state/activation.ts';
import { ambiguous, isInFlow, isInside, placeOf, type Place } from './places.ts';
import type { Removals } from './removals.ts';

/** A token that a move adds. */
export interface Placement extends Place {
  /** The innermost scope around it that is open. */
  scope: Activation;
  /** The sub-processes between the two, outermost first. */
  toOpen: FlowNode[];
  /** It is a first step of an ad-hoc sub-process, which starts it in its turn. */
  isAdHoc: boolean;
}

const named = (run: Run, { id }: FlowNode): string => nameOf(run, { elementId: id });

export const cannotActivate = (run: Run, node: FlowNode, why: string): Rejected =>
  new Rejected('conflict', 'CANNOT_ACTIVATE', `${named(run, node)} cannot be given a token: ${why}`);

function undoes(run: Run, node: FlowNode): boolean {
  if ('triggers' in node) return node.triggers.some(({ kind }) => kind === 'compensation');
  return (
    (isActivity(node) && node.isForCompensation) ||
    compensationSubProcessOf(run.node(node.parentId ?? node.id)) === node
  );
}

function obstacleAt(run: Run, { node, flow }: Place): string | undefined {
  if (node.kind === 'process') return 'it is the process itself. Name one of its elements.';
  if (undoes(run, node)) return 'it runs only to compensate.';
  const isHandler = !flow && node.kind === 'subProcess' && node.variant === 'event';
  return isHandler ? 'only its event starts it. Name an element inside it.' : undefined;
}

function obstacleToOpening(run: Run, container: FlowNode): string | undefined {
  const advice = `Give the token to ${named(run, container)} first, and move it on from there.`;
  if (undoes(run, container)) return 'it runs only to compensate.';
  if (isActivity(container) && container.loop) return `no iteration of the loop around it is running. ${advice}`;
  if (container.kind === 'adHocSubProcess') return `the ad-hoc sub-process around it is not running. ${advice}`;
  return container.startListeners.length > 0
    ? `the sub-process around it must run its start listeners. ${advice}`
    : undefined;
}

function obstacleIn(run: Run, scope: Activation): string | undefined {
  const name = nameOf(run, scope);
  if (isBusy(run, scope)) return `${name} is itself parked, or at a listener. Let it go on first.`;
  return scope.progress && (scope.progress.satisfied ?? scope.interrupted) ? `${name} is ending.` : undefined;
}

/** Once all that the move takes away is known. A token cannot run beside what has interrupted its scope. */
export function checkInterruption(run: Run, { node, scope }: Placement, removals: Removals): void {
  if (!scope.interrupted || (removals.empties(scope) && !scope.compensations?.length)) return;
  const why = `an event has interrupted ${nameOf(run, scope)}. Take the token from what handles that event in the same move.`;
  throw cannotActivate(run, node, why);
}

/** Of several iterations, a token goes to the one that is picked, or else to each that loses one. */
function choose(
  run: Run,
  visits: Activation[],
  removals: Removals,
  within: Activation | undefined,
  isAdHoc: boolean,
): Activation[] {
  const [first] = visits;
  if (!first || visits.length === 1) return visits;
  const picked = within ? visits.filter((one) => isInside(run, one, within) || isInside(run, within, one)) : visits;
  if (picked.length === 1) return picked;
  const losers = removals.losers();
  const losing = picked.filter((one) => losers.has(one));
  if (losing.length > 0) return losing;
  // The oldest that has nothing to do needs it most.
  const ready = isAdHoc ? picked.filter((one) => obstacleIn(run, one) === undefined) : [];
  const neediest = ready.find(({ children }) => children.length === 0) ?? ready[0];
  if (neediest) return [neediest];
  throw ambiguous(nameOf(run, first), visits);
}

export function placementsOf(run: Run, id: string, removals: Removals, within: Activation | undefined): Placement[] {
  const place = placeOf(run, id);
  const refuseFor = (obstacle: string | undefined): void => {
    if (obstacle !== undefined) throw cannotActivate(run, place.node, obstacle);
  };
  refuseFor(obstacleAt(run, place));
  const toOpen: FlowNode[] = [];
  for (let around = run.node(place.node.parentId ?? ''); ; around = run.node(around.parentId ?? '')) {
    const isAdHoc = toOpen.length === 0 && around.kind === 'adHocSubProcess' && canStart(around, id);
    const visits = Object.values(run.state.activations).filter(
      (one) =>
        one.elementId === around.id && one.role === 'scope' && (isAdHoc || isInFlow(run, one)) && !removals.takes(one),
    );
    const scopes = choose(run, visits, removals, within, isAdHoc);
    for (const scope of scopes) refuseFor(obstacleIn(run, scope));
    if (scopes.length > 0) return scopes.map((scope) => ({ ...place, scope, toOpen, isAdHoc }));
    refuseFor(obstacleToOpening(run, around));
    toOpen.unshift(around);
  }
}
