import { groupBy } from '../collections.ts';
import { type FlowNode, isContainer } from '../model/nodes.ts';
import { ancestorAt, commonAncestor, type Dominated, dominatorsOf } from './dominators.ts';
import { eachNode, type Rule } from './rule.ts';

const isParallelJoin = (node: FlowNode): boolean => node.kind === 'parallelGateway' && node.incoming.length > 1;

/** Warns of a parallel join that waits for two paths of which a token takes only one. */
export const joinAfterExclusiveSplit: Rule = eachNode((scope, _, draft) => {
  if (!isContainer(scope) || !scope.children.some(isParallelJoin)) return;
  const tree = dominatorsOf(scope, draft);
  const arrivals = groupBy(tree.values(), ({ step }) => ('kind' in step ? undefined : draft.find(step.targetId)));

  for (const join of scope.children.filter(isParallelJoin)) {
    // In the order of the flow, the paths of one split lie next to each other.
    const flows = arrivals.get(join) ?? [];
    const split = flows.map((flow, index) => exclusiveSplitOf(flow, flows[index + 1] ?? flow)).find(Boolean);
    if (!split) continue;
    const cause = `waits for several paths from ${draft.sourceOf(split).label}, which takes only one of them.`;
    const mend = 'Merge those paths at an exclusive gateway, or make the split parallel.';
    draft.sourceOf(join).report('JOIN_AFTER_EXCLUSIVE_SPLIT', `${cause} ${mend}`);
  }
});

function exclusiveSplitOf(one: Dominated, other: Dominated): FlowNode | undefined {
  const { step, depth } = commonAncestor(one, other);
  if (!('kind' in step) || (step.kind !== 'exclusiveGateway' && step.kind !== 'eventBasedGateway')) return undefined;
  // If both flows can be reached from several of the split's paths, each path may well fork to feed both.
  const needsOnePath = (flow: Dominated): boolean => !('kind' in ancestorAt(flow, depth + 1).step);
  return needsOnePath(one) || needsOnePath(other) ? step : undefined;
}
