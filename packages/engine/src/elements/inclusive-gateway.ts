import type { FlowNode, Gateway, Process, SequenceFlow } from '@millrace/bpmn';
import type { Behaviour } from '../run/behaviour.ts';
import { hasToken } from '../run/flows.ts';
import type { Run } from '../run/run.ts';
import type { Activation } from '../state/activation.ts';
import { childrenOf } from '../state/instance.ts';

function predecessors(process: Process, node: FlowNode): string[] {
  const ids = node.incoming.map(({ sourceId }) => sourceId);
  if (node.kind === 'boundaryEvent' && node.attachedToId !== undefined) ids.push(node.attachedToId);
  if (node.kind !== 'catchEvent' || node.triggers.length > 0) return ids;
  const linksHere = (other: FlowNode): boolean =>
    'results' in other && other.results.some((result) => result.kind === 'link' && result.catchId === node.id);
  return [...ids, ...[...process.nodes.values()].filter(linksHere).map(({ id }) => id)];
}

const upstreams = new WeakMap<SequenceFlow, Set<string>>();

/** The elements from which a token can reach `flow` without passing through the join at its end. */
export function upstreamOf(process: Process, flow: SequenceFlow): Set<string> {
  const known = upstreams.get(flow);
  if (known) return known;
  const upstream = new Set([flow.sourceId]);
  for (const id of upstream) {
    const node = id === flow.targetId ? undefined : process.nodes.get(id);
    for (const earlier of node ? predecessors(process, node) : []) upstream.add(earlier);
  }
  upstreams.set(flow, upstream);
  return upstream;
}

/** Where the scope's other tokens are: in an element, or on their way into one. */
function tokenPlaces(run: Run, scope: Activation, join: Gateway): string[] {
  const inside = childrenOf(run.state, scope).filter(({ role }) => role !== 'compensation');
  const arriving = Object.keys(scope.tokens ?? {}).flatMap((id) => run.process.flows.get(id)?.targetId ?? []);
  return [...inside.map(({ elementId }) => elementId), ...arriving.filter((id) => id !== join.id)];
}

export const inclusiveGateway: Behaviour<Gateway> = {
  /** It waits for a token that can reach one of its empty incoming flows and none of its filled ones. */
  join(run, scope, node): SequenceFlow[] | undefined {
    const filled = node.incoming.filter((flow) => hasToken(scope, flow));
    const empty = node.incoming.filter((flow) => !hasToken(scope, flow));
    if (empty.length === 0) return filled;
    const reaches = (flows: SequenceFlow[], id: string): boolean =>
      flows.some((flow) => upstreamOf(run.process, flow).has(id));
    return tokenPlaces(run, scope, node).some((id) => reaches(empty, id) && !reaches(filled, id)) ? undefined : filled;
  },
};

/** A join may be free to fire because a token went elsewhere, so its waiting tokens knock again. */
export function retryInclusiveJoins(run: Run, scope: Activation): void {
  for (const flowId in scope.tokens) {
    const targetId = run.process.flows.get(flowId)?.targetId;
    if (targetId !== undefined && run.node(targetId).kind === 'inclusiveGateway') {
      run.agenda.push({ kind: 'arrive', activation: scope.id, flowId });
    }
  }
}
