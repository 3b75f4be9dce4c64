import { type CatchEvent, type Container, type FlowNode, isActivity, isContainer } from '../model/nodes.ts';
import type { Dynamic } from '../model/values.ts';
import { addDuration } from '../time/duration.ts';
import { TimeError } from '../time/time-error.ts';

/** An interrupting timer. `afterMs` is absent if it is a date, a cycle or an expression. */
export interface TimerLimit {
  event: CatchEvent;
  value: Dynamic;
  afterMs?: number;
}

/** The handler or compensation event sub-process that undoes `scope`. */
export interface Undoing {
  scope: FlowNode;
  handlerId: string;
}

/** What holds for a node because of what is set on it, or on a scope around it. */
export interface Surroundings {
  /** The shortest. One of unknown length counts only where there is no other. */
  timer?: TimerLimit;
  /** Whether any of its interrupting timers is of unknown length. */
  hasUnknownTimer: boolean;
  /** The nearest. */
  undoing?: Undoing;
  owner?: string;
  remindEveryMs?: number;
}

function lengthOf(duration: string): number | undefined {
  try {
    return addDuration(0, duration);
  } catch (error) {
    if (error instanceof TimeError) return undefined;
    throw error;
  }
}

function timersOf(events: CatchEvent[]): TimerLimit[] {
  return events
    .filter(({ interrupting, needsAll, triggers }) => interrupting && (!needsAll || triggers.length === 1))
    .flatMap((event) =>
      event.triggers
        .filter((trigger) => trigger.kind === 'timer')
        .map(({ form, value }) => ({
          event,
          value,
          afterMs: form === 'duration' && typeof value === 'string' ? lengthOf(value) : undefined,
        })),
    );
}

const shorter = (one: TimerLimit | undefined, other: TimerLimit): TimerLimit =>
  one && (one.afterMs ?? Infinity) <= (other.afterMs ?? Infinity) ? one : other;

export const isCompensationSubProcess = (node: FlowNode): boolean =>
  node.kind === 'subProcess' &&
  node.startEvents.some(({ triggers }) => triggers.some(({ kind }) => kind === 'compensation'));

/** The id of an activity's own handler, or else of its compensation event sub-process. */
export function handlerIdOf(node: FlowNode): string | undefined {
  if (!isActivity(node)) return undefined;
  const inside = isContainer(node) ? node.eventSubProcesses.find(isCompensationSubProcess) : undefined;
  return node.compensationHandlerId ?? inside?.id;
}

function withTimers(outer: Surroundings, events: CatchEvent[]): Surroundings {
  const timers = timersOf(events);
  return {
    ...outer,
    timer: timers.reduce(shorter, outer.timer),
    hasUnknownTimer: outer.hasUnknownTimer || timers.some(({ afterMs }) => afterMs === undefined),
  };
}

function surroundingsOf(node: FlowNode, outer: Surroundings): Surroundings {
  const handlerId = handlerIdOf(node);
  const isHandler = (isActivity(node) && node.isForCompensation) || isCompensationSubProcess(node);
  // A handler is not itself compensated.
  const inherited = isHandler ? undefined : outer.undoing;
  // A handler runs when compensation is asked for, which may be after the timers around it have fired or gone.
  const timed = isHandler ? { hasUnknownTimer: false } : outer;
  return {
    ...withTimers(timed, isActivity(node) ? node.boundaryEvents : node.kind === 'catchEvent' ? [node] : []),
    undoing: handlerId === undefined ? inherited : { scope: node, handlerId },
    owner: node.owner ?? outer.owner,
    remindEveryMs: node.remindEveryMs ?? outer.remindEveryMs,
  };
}

/** By id, for the waits behind an event-based gateway: a timer among them ends the others. */
function racesIn({ children }: Container, inside: Surroundings): Map<string, Surroundings> {
  const events = new Map(children.flatMap((child) => (child.kind === 'catchEvent' ? [[child.id, child]] : [])));
  const races = new Map<string, Surroundings>();
  for (const { outgoing } of children.filter(({ kind }) => kind === 'eventBasedGateway')) {
    const race = withTimers(
      inside,
      outgoing.flatMap(({ targetId }) => events.get(targetId) ?? []),
    );
    for (const { targetId } of outgoing) races.set(targetId, race);
  }
  return races;
}

/** Every node of a process in document order, the process first. */
export function surroundingsIn(root: FlowNode): Map<FlowNode, Surroundings> {
  const all = new Map<FlowNode, Surroundings>();
  const visit = (node: FlowNode, outer: Surroundings): void => {
    const here = surroundingsOf(node, outer);
    all.set(node, here);
    if (!isContainer(node)) return;
    const inside = withTimers(
      here,
      node.eventSubProcesses.flatMap(({ startEvents }) => startEvents),
    );
    const races = racesIn(node, inside);
    for (const child of node.children) {
      // Once an event sub-process has interrupted its scope, no other one starts there.
      const isTakingOver =
        child.kind === 'subProcess' && child.variant === 'event' && child.startEvents[0]?.interrupting;
      visit(child, isTakingOver ? here : (races.get(child.id) ?? inside));
    }
  };
  visit(root, { hasUnknownTimer: false });
  return all;
}
