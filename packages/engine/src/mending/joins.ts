import { isContainer, type FlowNode, type Process } from '@millrace/bpmn';
import { upstreamOf } from '../elements/inclusive-gateway.ts';
import type { Caution } from '../events.ts';
import { nameOf } from '../jobs/giving-up.ts';
import { starvedFlowOf } from '../migration/tokens.ts';
import type { Run } from '../run/run.ts';
import type { Activation } from '../state/activation.ts';
import { childrenOf } from '../state/instance.ts';
import { getOwn } from '../state/records.ts';
import { comesTo } from './reach.ts';

/** Two tokens behind one another on a branch, when another branch has fewer. Side by side they may yet be joined. */
function hasSurplus(process: Process, scope: Activation, join: FlowNode, elements: string[]): boolean {
  const arriving = Object.keys(scope.tokens ?? {}).flatMap((id) => process.flows.get(id)?.targetId ?? []);
  const places = [...elements, ...new Set(arriving)].flatMap((id) =>
    id === join.id ? [] : (process.nodes.get(id) ?? []),
  );
  const branches = join.incoming.map((flow) => {
    const coming = places.filter(({ id }) => upstreamOf(process, flow).has(id));
    const count = coming.length + (getOwn(scope.tokens, flow.id) ?? 0);
    const distinct = [...new Set(coming)];
    const isInLine =
      distinct.length < count ||
      distinct.some((one) => distinct.some((other) => one !== other && comesTo(process, one, other.id)));
    return { count, isInLine };
  });
  return branches.some(({ count, isInLine }) => isInLine && branches.some((other) => other.count < count));
}

function troubleAt(run: Run, scope: Activation, join: FlowNode, elements: string[]): Caution | undefined {
  const [elementId, name] = [join.id, nameOf(run, { elementId: join.id })];
  const flow = starvedFlowOf(run.process, join, { elements, flows: Object.keys(scope.tokens ?? {}) });
  if (flow) {
    const message =
      `${name} would wait for ever for a token from ${nameOf(run, { elementId: flow.sourceId })}. ` +
      `To go on without that branch, give the flow "${flow.id}" a token.`;
    return { code: 'JOIN_STARVED', elementId, message };
  }
  if (!hasSurplus(run.process, scope, join, elements)) return undefined;
  return {
    code: 'JOIN_SURPLUS',
    elementId,
    message: `One branch would bring ${name} a token too many, which would stay there and keep the instance from ending.`,
  };
}

/** The parallel joins at which a token would wait for ever, by their scope and their id. */
export function stuckJoins(run: Run): Map<string, Caution> {
  const found = new Map<string, Caution>();
  for (const scope of Object.values(run.state.activations)) {
    const container = scope.role === 'scope' ? run.node(scope.elementId) : undefined;
    if (!container || !isContainer(container) || container.kind === 'adHocSubProcess') continue;
    const elements = childrenOf(run.state, scope).flatMap(({ role, elementId }) =>
      role === 'compensation' ? [] : elementId,
    );
    for (const join of container.children) {
      const trouble =
        join.kind === 'parallelGateway' && join.incoming.length > 1 && troubleAt(run, scope, join, elements);
      if (trouble) found.set(`${scope.id} ${join.id}`, trouble);
    }
  }
  return found;
}
