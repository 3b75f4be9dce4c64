import type { CancellationType } from '../events.ts';
import type { Activation } from '../state/activation.ts';
import { childrenOf, waitsOf } from '../state/instance.ts';
import type { Wait } from '../state/waits.ts';
import { about, at, type Run } from './run.ts';

const CANCELLATIONS: Record<Exclude<Wait['kind'], 'child'>, CancellationType> = {
  job: 'JobCanceled',
  task: 'TaskCanceled',
  timer: 'TimerCanceled',
  subscription: 'SubscriptionClosed',
  condition: 'ConditionDropped',
  question: 'QuestionDropped',
  incident: 'IncidentClosed',
};

export function cancelWaits(run: Run, activation: Activation, matches: (wait: Wait) => boolean = () => true): void {
  if (activation.waits.length === 0) return;
  for (const wait of waitsOf(run.state, activation).filter(matches)) {
    if (wait.kind === 'child') run.emit({ type: 'ChildCanceled', ...about(wait), workflowId: wait.workflowId });
    else run.emit({ type: CANCELLATIONS[wait.kind], ...about(wait) });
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
