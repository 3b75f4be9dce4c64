import { isContainer, type FlowNode, type Process, type SequenceFlow } from '@millrace/bpmn';
import { upstreamOf } from '../elements/inclusive-gateway.ts';
import type { Run } from '../run/run.ts';
import type { Activation } from '../state/activation.ts';
import { childrenOf } from '../state/instance.ts';
import type { Step } from '../state/position.ts';
import { must } from '../state/records.ts';
import { named, type Move } from './move.ts';

/** Where the tokens of one scope are. */
interface Marking {
  elements: string[];
  flows: string[];
}

const flowOf = (process: Process, id: string): SequenceFlow => must(process.flows.get(id), `flow "${id}"`);

/** The incoming flow of a parallel join that no token can reach any more, though one may come by another. */
export function starvedFlowOf(
  process: Process,
  join: FlowNode | undefined,
  marking: Marking,
): SequenceFlow | undefined {
  if (join?.kind !== 'parallelGateway' || join.incoming.length < 2) return undefined;
  const arriving = marking.flows.map((id) => flowOf(process, id).targetId);
  const places = [...marking.elements, ...arriving].filter((id) => id !== join.id);
  const starved = join.incoming.filter(
    (flow) => !marking.flows.includes(flow.id) && !places.some((id) => upstreamOf(process, flow).has(id)),
  );
  return starved.length < join.incoming.length ? starved[0] : undefined;
}

/** A branch that was added behind the instance never gets a token, and would leave it stuck at the join in silence. */
function checkJoins(move: Move, scope: Activation): void {
  const [container, other] = [move.node(scope.elementId), move.target(scope.elementId)];
  if (scope.role !== 'scope' || !isContainer(container) || !isContainer(other) || other.kind === 'adHocSubProcess')
    return;
  const elements = childrenOf(move.state, scope).flatMap((child) =>
    child.role === 'compensation' ? [] : child.elementId,
  );
  const before = { elements: [...new Set(elements)], flows: Object.keys(scope.tokens ?? {}) };
  const moved = (ids: string[]): string[] => ids.flatMap((id) => move.mapping.get(id) ?? []);
  const after = { elements: moved(before.elements), flows: moved(before.flows) };
  for (const join of other.children) {
    const flow = starvedFlowOf(move.to, join, after);
    if (!flow) continue;
    const old = container.children.find(({ id }) => move.mapping.get(id) === join.id);
    if (starvedFlowOf(move.process, old, before)) continue;
    const source = named(must(move.to.nodes.get(flow.sourceId), 'source of a flow'));
    move.refuse(
      'JOIN_STARVED',
      old ?? join,
      `In ${move.there} it would wait for ever at ${named(join)}, since no token can come from ${source} any more. ` +
        'Let the instance get past that point first.',
    );
  }
}

function checkFlows(move: Move, scope: Activation): void {
  for (const id of Object.keys(scope.tokens ?? {})) {
    const flow = flowOf(move.process, id);
    const place = `A token from ${named(move.node(flow.sourceId))} waits at ${named(move.node(flow.targetId))}`;
    const other = move.to.flows.get(move.mapping.get(id) ?? '');
    const mend = `Map the flow "${id}" to one in the same scope there, or let the instance go on first.`;
    if (!other) move.refuse('NO_COUNTERPART', flow, `${place}, and ${move.there} has no such flow. ${mend}`);
    else if (move.to.nodes.get(other.targetId)?.parentId !== move.counterpart(move.node(flow.targetId).parentId)?.id) {
      move.refuse('OTHER_SCOPE', flow, `${place}, and in ${move.there} its flow is in another scope. ${mend}`);
    }
  }
}

/** The last of the checks: joins can be judged only once every token has a place. */
export function checkTokens(move: Move): void {
  const scopes = Object.values(move.state.activations);
  for (const scope of scopes) checkFlows(move, scope);
  if (move.obstacles.length === 0) for (const scope of scopes) checkJoins(move, scope);
}

/** The tokens that need not wait any more, as at a join that has lost a branch. */
export function freedTokens(run: Run): Step[] {
  const { activations, deferred } = run.state;
  return Object.values(activations).flatMap((scope) =>
    Object.entries(scope.tokens ?? {}).flatMap(([flowId, count]) => {
      const node = run.node(flowOf(run.process, flowId).targetId);
      const behaviour = run.behaviours[node.kind];
      if (behaviour.join && !behaviour.join(run, scope, node)) return [];
      const coming = deferred.filter(
        (step) => step.kind === 'arrive' && step.activation === scope.id && step.flowId === flowId,
      );
      return Array.from({ length: count - coming.length }, (): Step => ({
        kind: 'arrive',
        activation: scope.id,
        flowId,
      }));
    }),
  );
}
