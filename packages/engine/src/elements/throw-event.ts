import type { Result, ThrowEvent } from '@millrace/bpmn';
import { createJob } from '../jobs/create.ts';
import type { Behaviour, Progression } from '../run/behaviour.ts';
import { close, interruptScope } from '../run/closing.ts';
import { Evaluator } from '../run/expressions.ts';
import { complete } from '../run/lifecycle.ts';
import { operationKeyOf } from '../run/operation-key.ts';
import { at, type Run } from '../run/run.ts';
import { askCallers, findCatch, handOver, passUp } from '../run/throwing.ts';
import { startCompensation } from '../run/undo.ts';
import type { Activation } from '../state/activation.ts';
import { after, type Position } from '../state/position.ts';
import type { Thrown } from '../state/waits.ts';
import { valuesOf } from '../state/variables.ts';
import { continueAsNew } from './continue-as-new.ts';
import { cancelTransaction } from './transaction.ts';

type ResultOf<Kind extends Result['kind']> = Extract<Result, { kind: Kind }>;

function thrownBy(run: Run, activation: Activation, { kind, code }: ResultOf<'error' | 'escalation'>): Thrown {
  return { kind, code: new Evaluator(run, activation).key(code, `the ${kind} code of "${activation.elementId}"`) };
}

function throwSignal(run: Run, activation: Activation, result: ResultOf<'signal'>): void {
  const name = new Evaluator(run, activation).name(result.name, `the signal name of "${activation.elementId}"`);
  const variables = valuesOf(run.state, activation);
  const operationKey = operationKeyOf(run.state, activation);
  run.emit({ type: 'SignalThrown', ...at(activation), name, variables, lastSerial: run.state.serials, operationKey });
}

function throwEscalation(
  run: Run,
  activation: Activation,
  result: ResultOf<'escalation'>,
  position: Position,
): Progression {
  const thrown = thrownBy(run, activation, result);
  const variables = valuesOf(run.state, activation);
  const caught = findCatch(run, activation, thrown);
  if (!caught) return askCallers(run, activation, thrown, variables, position) ? 'waiting' : after(position);
  if (caught.event.interrupting) close(run, activation, 'ElementCompleted');
  handOver(run, activation, caught, thrown, variables);
  return run.isOpen(activation) ? after(position) : 'waiting';
}

function throwCompensation(
  run: Run,
  activation: Activation,
  result: ResultOf<'compensation'>,
  position: Position,
): Progression {
  const scope = run.activation(activation.parent);
  const node = run.node(scope.elementId);
  // An event sub-process acts for the scope that it is in.
  const actsForParent = node.kind === 'subProcess' && node.variant === 'event';
  const started = startCompensation(run, scope, activation.elementId, {
    targets: actsForParent ? [scope.id, run.activation(scope.parent).id] : [scope.id],
    ...(result.activityId !== undefined && { activityId: result.activityId }),
    ...(result.waitForCompletion && { waiter: { activation: activation.id, position } }),
  });
  return started && result.waitForCompletion ? 'waiting' : after(position);
}

function throwError(run: Run, activation: Activation, result: ResultOf<'error'>): void {
  const thrown = thrownBy(run, activation, result);
  const variables = valuesOf(run.state, activation);
  const caught = findCatch(run, activation, thrown);
  if (!caught) return passUp(run, activation, thrown.code, variables, { stage: 'leave' });
  close(run, activation, 'ElementCompleted');
  handOver(run, activation, caught, thrown, variables);
}

/** Intermediate throw events and end events. */
export const throwEvent: Behaviour<ThrowEvent> = {
  work(run, activation, node, index): Progression {
    const position: Position = { stage: 'work', index: index ?? 0 };
    if (index === undefined && node.results.some(({ kind }) => kind === 'signal')) {
      // Branches that set out together with this one get to subscribe first.
      run.agenda.push({ kind: 'advance', activation: activation.id, position });
      return 'waiting';
    }
    const result = node.results[index ?? 0];
    switch (result?.kind) {
      case 'message':
        createJob(run, activation, result.job, position);
        return 'waiting';
      case 'signal':
        throwSignal(run, activation, result);
        return after(position);
      case 'escalation':
        return throwEscalation(run, activation, result, position);
      case 'compensation':
        return throwCompensation(run, activation, result, position);
      default:
        return 'done';
    }
  },

  /** The results that decide where the token goes take effect last, after the mappings and listeners. */
  leave(run, activation, node): boolean {
    const result = node.results.at(-1);
    const scope = run.activation(activation.parent);
    switch (result?.kind) {
      case 'link':
        complete(run, activation, [], run.node(result.catchId));
        return true;
      case 'error':
        throwError(run, activation, result);
        return true;
      case 'cancel':
        cancelTransaction(run, activation);
        return true;
      case 'continueAsNew':
        // A workflow that is being cancelled has no next run.
        if (run.state.ending) return false;
        continueAsNew(run, activation, result.input);
        return true;
      case 'terminate':
        complete(run, activation, []);
        interruptScope(run, scope);
        return true;
      default:
        return false;
    }
  },
};
