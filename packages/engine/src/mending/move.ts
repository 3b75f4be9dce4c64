import { leadsBack, type FlowNode } from '@millrace/bpmn';
import { grantsAmong, unusedGrantsOf } from '../approvals/carrying.ts';
import { ofGrant } from '../approvals/granting.ts';
import { Rejected } from '../commands/rejection.ts';
import type { Modification } from '../commands/types.ts';
import { planActivations } from '../elements/ad-hoc-sub-process.ts';
import { arm, armSurroundings, eventStartsOf } from '../run/arming.ts';
import { takeFlow } from '../run/flows.ts';
import { Fault } from '../run/incidents.ts';
import { begin, open } from '../run/lifecycle.ts';
import { applyInputs } from '../run/mappings.ts';
import type { Reading } from '../run/reading.ts';
import type { Run } from '../run/run.ts';
import type { Activation } from '../state/activation.ts';
import { lineage } from '../state/instance.ts';
import { getOwn } from '../state/records.ts';
import { cannotActivate, checkInterruption, placementsOf, type Placement } from './placements.ts';
import { isInFlow, visitOf, type Place } from './places.ts';
import { downstreamOf } from './reach.ts';
import { Removals } from './removals.ts';

/** A token that a move takes away, and the approvals that it has not acted on yet. */
export interface Source extends Place {
  at: Activation;
  grants: number[];
}

export interface Move {
  removals: Removals;
  sources: Source[];
  placements: Placement[];
}

function sourcesOf(run: Run, removals: Removals): Source[] {
  return Object.values(run.state.activations).flatMap((at): Source[] => {
    const isTaken = removals.takes(at);
    if (!isInFlow(run, at) || !(isTaken || removals.flows.has(at))) return [];
    const held = lineage(run.state, at).flatMap((carrier) =>
      removals.takes(carrier) ? unusedGrantsOf(run, carrier) : [],
    );
    const flows = isTaken
      ? Object.keys(at.tokens ?? {}).flatMap((id) => run.process.flows.get(id) ?? [])
      : [...(removals.flows.get(at) ?? [])];
    if (flows.length === 0) return at.children.length > 0 ? [] : [{ at, node: run.node(at.elementId), grants: held }];
    return flows.map((flow) => ({
      at,
      flow,
      node: run.node(flow.targetId),
      grants: [...held, ...(getOwn(at.tokenGrants, flow.id)?.flat() ?? [])],
    }));
  });
}

/** It records nothing, and refuses a move that makes no sense. */
export function planMove(run: Run, { activate = [], terminate = [], ...modification }: Modification): Move {
  const { state, context } = run;
  const within = visitOf(run, modification.within);
  const removals = new Removals(run, terminate, within);
  const placements: Placement[] = [];
  for (const id of activate) {
    placements.push(...placementsOf(run, id, removals, within));
    if (placements.length <= context.limits.activeElements && state.serials < context.limits.serials) continue;
    const message =
      'That many more tokens would take the instance past a limit. Move fewer, or cancel or terminate it.';
    throw new Rejected('conflict', 'LIMIT_REACHED', message);
  }
  if (state.ending && (terminate.length > 0 || placements.some(({ isAdHoc }) => !isAdHoc))) {
    const message =
      'The instance is being cancelled, so its tokens cannot be moved. Resolve its incidents, terminate it, or reset it.';
    throw new Rejected('conflict', 'WORKFLOW_ENDING', message);
  }
  removals.takeEmptied(new Set(placements.flatMap(({ scope }) => lineage(state, scope))));
  for (const placement of placements) checkInterruption(run, placement, removals);
  return { removals, sources: sourcesOf(run, removals), placements };
}

/** Whether a token there has the approval behind it, and is not on its way back to it. */
export function isPast({ process }: Reading, { node, flow }: Place, approval: FlowNode): boolean {
  const after = downstreamOf(process, approval);
  const follows = flow ? flow.sourceId === approval.id || after.has(flow.sourceId) : after.has(node.id);
  return follows && node !== approval && leadsBack(process, node, approval) !== 'always';
}

/** The tokens that become this one: those of its own iteration, if it stays in one. */
export function sourcesFor({ state }: Run, { sources }: Move, { scope }: Placement): Source[] {
  const loops = lineage(state, scope).filter(({ role }) => role === 'loop');
  const own = new Set(lineage(state, scope));
  return sources.filter(({ at }) =>
    lineage(state, at).every((one) => own.has(one) || !loops.some(({ id }) => id === one.parent)),
  );
}

/** A moved token takes its approvals along, so that one which lapses still stops the step that would act on it. */
function grantsFor(run: Run, move: Move, placement: Placement): number[] {
  const ids = new Set(sourcesFor(run, move, placement).flatMap(({ grants }) => grants));
  const grants = grantsAmong(run, [...ids]).filter(({ elementId }) => isPast(run, placement, run.node(elementId)));
  for (const grant of grants) {
    if (grant.anchor && grant.anchor.scope !== placement.scope.id)
      run.emit({ type: 'ApprovalMoved', ...ofGrant(grant) });
  }
  return grants.map(({ id }) => id);
}

/** Setting a scope up has no stage at which it could park and be retried, so a fault refuses the move. */
function setUp(run: Run, { node }: Placement, work: () => void): void {
  try {
    work();
  } catch (error) {
    throw error instanceof Fault
      ? cannotActivate(run, node, `a scope around it cannot be set up. ${error.message}`)
      : error;
  }
}

/** Opens all that the token needs, and gives what is left to do once every token is in its place. */
function place(run: Run, placement: Placement, brought: number[], opened: Map<string, Activation>): (() => void)[] {
  const { node, flow, toOpen, isAdHoc } = placement;
  const later: (() => void)[] = [];
  const isLive = (one: Activation): boolean => run.state.status === 'running' && run.isOpen(one) && !one.interrupted;
  let [scope, grants] = [placement.scope, brought];
  if (scope.interrupted) {
    const reopened = scope;
    run.emit({ type: 'ScopeReopened', activation: scope.id, elementId: scope.elementId });
    later.push(() => isLive(reopened) && setUp(run, placement, () => arm(run, reopened, eventStartsOf(run, reopened))));
  }
  for (const container of toOpen) {
    const name = `${scope.id} ${container.id}`;
    const inner = opened.get(name) ?? open(run, scope, container, { grants });
    if (!opened.has(name)) {
      opened.set(name, inner);
      setUp(run, placement, () => applyInputs(run, inner, container));
      later.push(() => isLive(inner) && setUp(run, placement, () => armSurroundings(run, inner)));
    }
    [scope, grants] = [inner, []];
  }
  if (isAdHoc) planActivations(run, scope, [node.id]);
  else if (flow) takeFlow(run, scope.id, flow, grants);
  else {
    const step = open(run, scope, node, { grants });
    later.push(() => isLive(step) && begin(run, step));
  }
  return later;
}

export function carryOutMove(run: Run, move: Move): void {
  const grants = move.placements.map((placement) => (run.state.grants ? grantsFor(run, move, placement) : []));
  move.removals.carryOut();
  const opened = new Map<string, Activation>();
  const later = move.placements.flatMap((placement, index) => place(run, placement, grants[index] ?? [], opened));
  for (const step of later) step();
}
