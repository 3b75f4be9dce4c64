import { isActivity, isContainer, type FlowNode, type SequenceFlow } from '@millrace/bpmn';
import { grantsOnEntry, handOn, isSkipped, leaveToScope } from '../approvals/carrying.ts';
import { mayAct, noteWorkBegun } from '../approvals/using.ts';
import { createJob } from '../jobs/create.ts';
import type { Activation } from '../state/activation.ts';
import type { AskedAgain } from '../state/grants.ts';
import { waitsOf } from '../state/instance.ts';
import type { Position, Retry } from '../state/position.ts';
import { armSurroundings } from './arming.ts';
import type { Progression } from './behaviour.ts';
import { close, disarmEvents, disarmEventSubProcesses } from './closing.ts';
import { chooseFlows, takeFlow } from './flows.ts';
import { guarded } from './incidents.ts';
import { applyInputs, applyOutputs } from './mappings.ts';
import type { Run } from './run.ts';
import { hasInclusiveJoin } from './traits.ts';
import { recordUndo } from './undo.ts';

export interface Entry {
  /** The flows to take a token from. */
  from?: SequenceFlow[];
  triggered?: true;
  /** The grants that it brings, besides those on the tokens. */
  grants?: number[];
  askedAgain?: AskedAgain;
}

/** Opens an activation of `node` in `scope`, without running it yet. */
export function open(run: Run, scope: Activation, node: FlowNode, entry: Entry = {}): Activation {
  const { from, triggered, askedAgain } = entry;
  const grants = run.state.grants && grantsOnEntry(run, scope, node, entry);
  const id = run.nextActivation;
  const opening = {
    activation: id,
    elementId: node.id,
    scope: scope.id,
    ...(from && { from: from.map((flow) => flow.id) }),
    ...(grants && grants.length > 0 && { grants }),
    ...(askedAgain && { askedAgain }),
  };
  if (isActivity(node) && node.loop && scope.role !== 'loop') run.emit({ type: 'LoopEntered', ...opening });
  else if (isContainer(node)) run.emit({ type: 'ElementEntered', ...opening, role: 'scope' });
  else run.emit({ type: 'ElementEntered', ...opening, ...(triggered && { triggered }) });
  if (scope.role === 'scope' && scope.children.length > run.context.limits.activeElements)
    run.crowded = scope.elementId;
  return run.activation(id);
}

export function begin(run: Run, activation: Activation): void {
  // Mappings and listeners belong to each iteration, not to the body around them.
  advance(run, activation, { stage: activation.role === 'loop' ? 'arm' : 'input' });
}

export function enter(run: Run, scope: Activation, node: FlowNode, entry?: Entry): void {
  const activation = open(run, scope, node, entry);
  if (run.state.grants && isSkipped(run, activation, node.id)) advance(run, activation, { stage: 'leave' });
  else begin(run, activation);
}

/** Takes an activation through its stages until it waits, ends or parks. */
export function advance(run: Run, activation: Activation, from: Position): void {
  const node = run.node(activation.elementId);
  let next: Position | undefined = from;
  while (next) {
    const position: Position = next;
    next = guarded(run, activation, position, () => runStage(run, activation, node, position));
  }
}

/** A limit and a faulty condition hold up no element in particular. */
const holdsUp = ({ stage }: Retry): boolean => stage !== 'limit' && stage !== 'conditions';

/** Whether a scope is at one of its listeners, or parked, rather than running what is inside it. */
export const isBusy = (run: Run, scope: Activation): boolean =>
  waitsOf(run.state, scope).some((wait) => {
    if (wait.kind === 'incident') return holdsUp(wait.retry);
    return wait.kind === 'question' ? holdsUp(wait.from) : wait.kind === 'job';
  });

/** Lets a scope see whether it can go on or end. */
export function settle(run: Run, scope: Activation): void {
  if (isBusy(run, scope)) return;
  const progression = guarded(run, scope, { stage: 'settle' }, () =>
    run.behaviourOf(scope).settle?.(run, scope, run.node(scope.elementId)),
  );
  const next = positionAfter(scope, progression ?? 'waiting');
  if (next) advance(run, scope, next);
}

function positionAfter(activation: Activation, progression: Progression): Position | undefined {
  if (progression === 'waiting') return undefined;
  if (progression === 'done') return { stage: activation.role === 'loop' ? 'leave' : 'output' };
  return progression;
}

function runStage(run: Run, activation: Activation, node: FlowNode, { stage, index }: Position): Position | undefined {
  switch (stage) {
    case 'input':
      applyInputs(run, activation, node);
      return { stage: 'startListeners' };
    case 'startListeners':
    case 'endListeners': {
      const listener = node[stage][index ?? 0];
      if (!listener) return { stage: stage === 'startListeners' ? 'arm' : 'leave' };
      if (stage === 'endListeners') disarmEvents(run, activation);
      createJob(run, activation, listener, { stage, index: index ?? 0 });
      return undefined;
    }
    case 'arm':
      armSurroundings(run, activation);
      // A condition that already held may have interrupted it before its work starts.
      return run.isOpen(activation) && !activation.interrupted ? { stage: 'work' } : undefined;
    case 'work': {
      if (run.state.grants && !mayAct(run, activation)) return undefined;
      const progression = run.behaviourOf(activation).work?.(run, activation, node, index) ?? 'done';
      if (run.state.grants) noteWorkBegun(run, activation);
      return positionAfter(activation, progression);
    }
    case 'output':
      disarmEventSubProcesses(run, activation);
      applyOutputs(run, activation, node);
      return { stage: 'endListeners' };
    case 'leave': {
      disarmEvents(run, activation);
      const behaviour = run.behaviourOf(activation);
      if (behaviour.leave?.(run, activation, node)) return undefined;
      const isIteration = run.activation(activation.parent).role === 'loop';
      const flows = isIteration
        ? []
        : (behaviour.route?.(run, activation, node) ?? chooseFlows(run, activation, node, 'all'));
      complete(run, activation, flows);
      return undefined;
    }
  }
}

/** Completes an activation and puts a token on each of `flows`, or else one at the catch event of its `link`. */
export function complete(run: Run, activation: Activation, flows: SequenceFlow[], link?: FlowNode): void {
  const scope = run.activation(activation.parent);
  run.behaviourOf(scope).childLeaving?.(run, scope, run.node(scope.elementId), activation);
  recordUndo(run, activation);
  const grants = run.state.grants && handOn(run, activation);
  close(run, activation, 'ElementCompleted');
  if (grants && flows.length === 0 && !link) leaveToScope(run, scope, grants);
  // An ad-hoc sub-process whose condition now holds must stop these tokens before they arrive.
  if (scope.progress) run.settleLater(scope.id);
  for (const flow of flows) takeFlow(run, scope.id, flow, grants);
  if (flows.length === 0 ? !scope.progress : hasInclusiveJoin(run.process)) run.settleLater(scope.id);
  if (link) enter(run, scope, link, { grants });
}
