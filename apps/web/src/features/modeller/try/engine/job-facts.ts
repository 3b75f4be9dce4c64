import { isActivity, isContainer, type CatchEvent, type FlowNode } from '@millrace/bpmn';
import type { JobWait } from '@millrace/engine';
import type { Instance, MemoryHost } from '@millrace/testing';
import type { JobFacts } from '../snapshot.ts';
import { nameOf } from './sources.ts';

const catchersAt = (node: FlowNode): CatchEvent[] => [
  ...(isContainer(node) ? node.eventSubProcesses.flatMap(({ startEvents }) => startEvents) : []),
  ...(isActivity(node) ? node.boundaryEvents : []),
];

/** The events around an element, nearest first, and then those around each call that led to it. */
function catchersAround(host: MemoryHost, { process, state }: Instance, elementId: string): CatchEvent[] {
  const events: CatchEvent[] = [];
  for (let node = process.nodes.get(elementId); node; node = process.nodes.get(node.parentId ?? '')) {
    events.push(...catchersAt(node));
  }
  const { caller } = state.identity;
  const calling = caller && host.instance(caller.instanceKey);
  const call = caller && calling?.state.waits[caller.serial];
  return calling && call ? [...events, ...catchersAround(host, calling, call.elementId)] : events;
}

export function errorsOf(host: MemoryHost, instance: Instance, { elementId }: JobWait): JobFacts['errors'] {
  const errors = catchersAround(host, instance, elementId).flatMap((event) =>
    event.triggers.flatMap((trigger) =>
      trigger.kind === 'error' ? [{ code: trigger.code, name: nameOf(event) }] : [],
    ),
  );
  return errors.filter(({ code }, at) => errors.findIndex((other) => other.code === code) === at);
}

export function undoneBy({ process, state }: Instance, { activation }: JobWait): string | undefined {
  for (let scope = state.activations[activation]; scope; scope = state.activations[scope.parent ?? -1]) {
    if (scope.role === 'snapshot') return nameOf(process.nodes.get(scope.elementId) ?? { id: scope.elementId });
  }
  return undefined;
}
