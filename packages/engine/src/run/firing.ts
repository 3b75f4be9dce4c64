import type { CatchEvent } from '@millrace/bpmn';
import type { JsonObject } from '@millrace/feel';
import { unusedGrantsOf } from '../approvals/carrying.ts';
import type { Activation } from '../state/activation.ts';
import { waitsOf } from '../state/instance.ts';
import { must, partition } from '../state/records.ts';
import type { Wait } from '../state/waits.ts';
import { cancelWaits, close, interruptScope, terminate } from './closing.ts';
import { advance, begin, open } from './lifecycle.ts';
import { mapsInto } from './mappings.ts';
import type { Run } from './run.ts';
import { acceptResult, propagate, setLocal } from './variables.ts';

/** Runs a boundary event on `host`, or an event sub-process in it. */
export function fireEvent(run: Run, host: Activation, event: CatchEvent, variables: JsonObject): void {
  if (event.kind === 'boundaryEvent') {
    // A reminder beside a step is not what was approved, so only the token that leaves it takes its grants along.
    const grants = event.interrupting && host.grants ? unusedGrantsOf(run, host) : undefined;
    if (event.interrupting) terminate(run, host);
    const boundary = open(run, run.activation(host.parent), event, { triggered: true, grants });
    acceptResult(run, boundary, variables);
    return begin(run, boundary);
  }
  if (event.interrupting) interruptScope(run, host);
  const subProcess = open(run, host, run.node(must(event.parentId, 'event sub-process')));
  const start = open(run, subProcess, event, { triggered: true });
  // The start event keeps what belongs in the sub-process's own variables until those exist.
  const [own, outer] = partition(variables, (name) => mapsInto(run.node(subProcess.elementId), name));
  setLocal(run, start, own);
  acceptResult(run, start, outer);
  begin(run, subProcess);
}

function winRace(run: Run, gateway: Activation, winnerId: string, variables: JsonObject): void {
  const scope = run.activation(gateway.parent);
  const flow = must(
    run.node(gateway.elementId).outgoing.find(({ targetId }) => targetId === winnerId),
    'flow to the event',
  );
  close(run, gateway, 'ElementCompleted');
  const { grants } = gateway;
  run.emit({ type: 'FlowTaken', scope: scope.id, elementId: flow.id, ...(grants && { grants }) });
  const winner = open(run, scope, run.node(winnerId), { from: [flow], triggered: true });
  acceptResult(run, winner, variables);
  begin(run, winner);
}

/** Acts on a timer, message, signal or condition whose event has just been recorded. */
export function fire(run: Run, wait: Wait, variables: JsonObject): void {
  const host = run.activation(wait.activation);
  const node = run.node(wait.elementId);
  const isSameEvent = (other: Wait): boolean =>
    other.elementId === node.id && other.kind !== 'incident' && !(other.kind === 'timer' && other.purpose);

  if ('needsAll' in node && node.needsAll && waitsOf(run.state, host).some(isSameEvent)) {
    return node.id === host.elementId ? acceptResult(run, host, variables) : propagate(run, host, variables, node.id);
  }
  if (node.kind === 'boundaryEvent' || node.kind === 'startEvent') return fireEvent(run, host, node, variables);
  if (node.id !== host.elementId) return winRace(run, host, node.id, variables);
  cancelWaits(run, host, (other) => other.elementId === node.id);
  acceptResult(run, host, variables);
  advance(run, host, { stage: 'output' });
}
