import { keepEffects } from '../effects/interruption.ts';
import type { CancellationType } from '../events.ts';
import type { Activation } from '../state/activation.ts';
import { childrenOf, waitsOf } from '../state/instance.ts';
import type { TimerPurpose, Wait } from '../state/waits.ts';
import { about, at, type Run } from './run.ts';
import { disarm } from './timers.ts';

export const CANCELLATIONS: Record<Exclude<Wait['kind'], 'child'>, CancellationType> = {
  job: 'JobCanceled',
  task: 'TaskCanceled',
  timer: 'TimerCanceled',
  subscription: 'SubscriptionClosed',
  condition: 'ConditionDropped',
  question: 'QuestionDropped',
  incident: 'IncidentClosed',
};

const belongsToAnother = (wait: Wait): boolean =>
  (wait.kind === 'timer' && wait.purpose !== undefined) || (wait.kind === 'job' && wait.asksAbout !== undefined);

/** Cancels a wait's own timers and its status job. */
export function cancelDependents(run: Run, wait: Wait, except?: TimerPurpose[]): void {
  for (const other of waitsOf(run.state, run.activation(wait.activation))) {
    if (other.kind === 'job' && other.asksAbout === wait.serial) cancelWait(run, other);
  }
  disarm(run, wait, except);
}

export function cancelWait(run: Run, wait: Wait): void {
  if (wait.kind === 'job' || wait.kind === 'task' || wait.kind === 'incident') cancelDependents(run, wait);
  if (wait.kind !== 'child') return run.emit({ type: CANCELLATIONS[wait.kind], ...about(wait) });
  const node = run.node(wait.elementId);
  const policy = node.kind === 'callActivity' && node.parentClose !== 'terminate' && { policy: node.parentClose };
  run.emit({ type: 'ChildCanceled', ...about(wait), workflowId: wait.workflowId, ...policy });
}

/** The engine's own timers and status jobs are not matched. They go with what they belong to. */
export function cancelWaits(run: Run, activation: Activation, matches: (wait: Wait) => boolean = () => true): void {
  if (activation.waits.length === 0) return;
  for (const wait of waitsOf(run.state, activation).filter((one) => !belongsToAnother(one) && matches(one))) {
    cancelWait(run, wait);
  }
}

/** Ends an activation that has no children left. It takes no flow. */
export function close(run: Run, activation: Activation, how: 'ElementCompleted' | 'ElementTerminated'): void {
  cancelWaits(run, activation);
  const isElement = activation.role === 'step' || activation.role === 'scope';
  run.emit({ type: isElement ? how : 'ScopeClosed', ...at(activation) });
  for (const target of activation.compensation?.targets ?? []) {
    const nextInTurn = run.state.activations[target]?.compensations?.[0];
    if (nextInTurn !== undefined) run.settleLater(nextInTurn);
  }
}

export function terminateChildren(run: Run, scope: Activation): void {
  for (const child of childrenOf(run.state, scope)) terminate(run, child);
}

export function terminate(run: Run, activation: Activation): void {
  terminateChildren(run, activation);
  keepEffects(run, activation);
  close(run, activation, 'ElementTerminated');
}

export function disarmEventSubProcesses(run: Run, scope: Activation): void {
  cancelWaits(run, scope, (wait) => run.node(wait.elementId).kind === 'startEvent');
}

/** Once an element's result is in, nothing on its border or inside it can fire any more. */
export function disarmEvents(run: Run, activation: Activation): void {
  cancelWaits(run, activation, (wait) =>
    wait.kind === 'incident' ? wait.retry.stage === 'conditions' : wait.elementId !== activation.elementId,
  );
}

/** Empties a scope but leaves it open, with its boundary events still armed. */
export function interruptScope(run: Run, scope: Activation): void {
  terminateChildren(run, scope);
  // The scope's own listeners and incidents go too. A limit is the whole instance's, and stays.
  cancelWaits(run, scope, (wait) => {
    if (wait.kind === 'incident') return wait.retry.stage !== 'limit';
    return run.node(wait.elementId).kind !== 'boundaryEvent';
  });
  run.emit({ type: 'ScopeInterrupted', ...at(scope) });
}
