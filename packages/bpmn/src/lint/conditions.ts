import { eachNode, type Rule } from './rule.ts';

export const flowsWithoutCondition: Rule = eachNode((node, source, draft) => {
  if ((node.kind !== 'exclusiveGateway' && node.kind !== 'inclusiveGateway') || node.outgoing.length < 2) return;
  for (const flow of node.outgoing.filter(({ condition, isDefault }) => !condition && !isDefault)) {
    const cause = `leaves ${source.label} with no condition, which counts as true.`;
    draft.sourceOf(flow).report('FLOW_WITHOUT_CONDITION', `${cause} Give it a condition, or make it the default flow.`);
  }
});
