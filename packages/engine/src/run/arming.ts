import { addDuration, isActivity, isContainer, scheduleTimer, TimeError } from '@millrace/bpmn';
import type { CatchEvent, FlowNode, ReceiveTask, Schedule, Trigger } from '@millrace/bpmn';
import type { Activation } from '../state/activation.ts';
import { childrenOf, isIteration, waitsOf } from '../state/instance.ts';
import { getOwn } from '../state/records.ts';
import { testOnArrival } from './conditions.ts';
import { Evaluator, type Overlay } from './expressions.ts';
import { Fault } from './incidents.ts';
import { outputsOfStart } from './mappings.ts';
import type { Reading } from './reading.ts';
import type { Run } from './run.ts';

export type Catcher = CatchEvent | ReceiveTask;

export const isCatcher = (node: FlowNode): node is Catcher => 'triggers' in node;

/** Whether an event stays armed after it has fired. */
export const repeats = (node: Catcher): boolean => node.kind !== 'receiveTask' && !node.interrupting && !node.needsAll;

function schedule(
  run: Run,
  evaluator: Evaluator,
  id: string,
  trigger: Trigger & { kind: 'timer' },
): Schedule | undefined {
  const what = `the ${trigger.form} of timer "${id}"`;
  const text = evaluator.typed(trigger.value, what, `a ${trigger.form}`, (value) =>
    typeof value === 'string' ? value : undefined,
  );
  try {
    // `=deadline - now()` is negative once the deadline has passed, and is then as due as a date in the past.
    if (trigger.form === 'duration' && typeof trigger.value !== 'string' && text.startsWith('-P')) {
      addDuration(run.now, text.slice(1));
      return { dueAt: run.now };
    }
    return scheduleTimer(trigger.form, text, run.now);
  } catch (error) {
    if (!(error instanceof TimeError)) throw error;
    throw new Fault('INVALID_TIMER', `Could not read ${what}. ${error.message} Correct the variables and retry.`);
  }
}

/** Evaluates a trigger now, and gives the function that arms it. */
function prepare(
  run: Run,
  host: Activation,
  evaluator: Evaluator,
  node: Catcher,
  trigger: Trigger,
): (() => void) | undefined {
  switch (trigger.kind) {
    case 'message':
    case 'signal': {
      const key = trigger.kind === 'message' ? trigger.correlationKey : undefined;
      const subscription = {
        channel: trigger.kind,
        name: evaluator.name(trigger.name, `the ${trigger.kind} name of "${node.id}"`),
        correlationKey: evaluator.key(key ?? '', `the correlation key of "${node.id}"`),
        repeats: repeats(node),
      };
      return () => run.emit({ type: 'SubscriptionOpened', ...run.newWait(host, node.id), ...subscription });
    }
    case 'timer': {
      const first = schedule(run, evaluator, node.id, trigger);
      const cycle = repeats(node) ? first?.cycle : undefined;
      if (!first && node.id === host.elementId && node.triggers.length === 1) {
        throw new Fault('INVALID_TIMER', `Timer "${node.id}" would never fire. Correct the variables and retry.`);
      }
      return (
        first &&
        (() =>
          run.emit({ type: 'TimerArmed', ...run.newWait(host, node.id), dueAt: first.dueAt, ...(cycle && { cycle }) }))
      );
    }
    case 'conditional':
      return () =>
        run.emit({ type: 'ConditionWatched', ...run.newWait(host, node.id), index: node.triggers.indexOf(trigger) });
    // These are looked for when something is thrown, and need no arming.
    case 'error':
    case 'escalation':
    case 'compensation':
    case 'cancel':
      return undefined;
  }
}

/**
 * Makes `host` wait for all these events, or for none if one of them is at fault. A condition that already holds fires
 * before this returns, so `host` may be gone by then.
 */
export function arm(run: Run, host: Activation, nodes: Catcher[], overlay?: Overlay): void {
  const evaluator = new Evaluator(run, host, overlay);
  const prepared = nodes.flatMap((node) =>
    node.triggers.map((trigger) => prepare(run, host, evaluator, node, trigger)),
  );
  const before = host.waits.length;
  for (const open of prepared) open?.();
  testOnArrival(run, waitsOf(run.state, host).slice(before));
}

/** A loop's boundary events belong to its body, not to each iteration. */
export function boundaryEventsOf(run: Reading, activation: Activation): CatchEvent[] {
  if (activation.role === 'compensation' || activation.role === 'snapshot') return [];
  const node = run.node(activation.elementId);
  return isActivity(node) && !isIteration(run.state, activation) ? node.boundaryEvents : [];
}

export function eventStartsOf(run: Reading, activation: Activation): CatchEvent[] {
  const node = run.node(activation.elementId);
  if (activation.role !== 'scope' || activation.interrupted || !isContainer(node)) return [];
  return node.eventSubProcesses.flatMap(({ startEvents }) => startEvents);
}

/** Arms an activation's boundary events and event sub-processes. */
export function armSurroundings(run: Run, activation: Activation): void {
  const nodes = [...boundaryEventsOf(run, activation), ...eventStartsOf(run, activation)];
  if (nodes.length === 0) return;
  // A correlation key may come from the message that starts this very scope, through its start event's mappings.
  const [start] = childrenOf(run.state, activation);
  const brought = start && outputsOfStart(run, start);
  arm(run, activation, nodes, (name) => getOwn(brought, name));
}
