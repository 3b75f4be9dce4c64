import { isContainer, type FlowNode } from '../model/nodes.ts';
import { quote } from '../quote.ts';
import type { Draft } from '../read/draft.ts';
import type { Source } from '../read/source.ts';
import { eachNode, isProcessStart, type Rule } from './rule.ts';

function processOf(node: FlowNode, draft: Draft): FlowNode {
  const parent = draft.parentOf(node);
  return parent ? processOf(parent, draft) : node;
}

const holdsTask = (node: FlowNode): boolean =>
  node.kind === 'userTask' || (isContainer(node) && node.children.some(holdsTask));

/** A slip here would let one person decide on their own work without a word, so it is an error. */
function checkDistinctFrom(task: FlowNode, id: string, source: Source, draft: Draft): void {
  const named = draft.find(id);
  if (named?.id !== id || processOf(named, draft) !== processOf(task, draft)) {
    const cause = `has ${quote(id)} in distinctFrom, but no step of its process has that id.`;
    source.report('DANGLING_REFERENCE', `${cause} Correct the id.`);
  } else if (named.kind === 'process' || !(holdsTask(named) || isProcessStart(named, draft))) {
    const cause = `has ${draft.sourceOf(named).label} in distinctFrom, which no person does.`;
    const mend = "Name a user task, a sub-process that holds one, or the process's start event.";
    source.report('NO_EFFECT', `${cause} It bars only someone who marks that step as done when it is parked. ${mend}`);
  }
}

export const approvals: Rule = eachNode((node, source, draft) => {
  if (node.kind !== 'userTask' || !node.approval) return;
  for (const id of node.approval.distinctFrom) checkDistinctFrom(node, id, source, draft);
});
