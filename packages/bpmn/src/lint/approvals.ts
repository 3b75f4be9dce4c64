import { obstacleToAskingAgain } from '../design/approval-paths.ts';
import { isContainer, type FlowNode } from '../model/nodes.ts';
import { quote } from '../quote.ts';
import type { Draft } from '../read/draft.ts';
import type { Source } from '../read/source.ts';
import { isProcessStart, type Rule } from './rule.ts';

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

function checkRepeatable(task: FlowNode, source: Source, draft: Draft): void {
  const obstacle = obstacleToAskingAgain(
    { nodes: { get: (id) => draft.find(id) }, parentOf: (node) => draft.parentOf(node) },
    task,
  );
  if (!obstacle) return;
  const cause = `cannot be asked for again once ${draft.sourceOf(obstacle).label} has ended, since that does other work too.`;
  const mend = 'Move the approval out of it, or the step that acts on the approval into it.';
  source.report('APPROVAL_NOT_REPEATABLE', `${cause} If it lapses, the next step parks. ${mend}`);
}

/** Each check walks the diagram, so a file with a great many approvals has only its first ones checked. */
const MAX_WALKS = 100;

export const approvals: Rule = (draft) => {
  let walks = 0;
  for (const node of draft.nodes) {
    if (node.kind !== 'userTask' || !node.approval) continue;
    const { distinctFrom, evidence, expiresAfterMs } = node.approval;
    const source = draft.sourceOf(node);
    for (const id of distinctFrom) checkDistinctFrom(node, id, source, draft);
    const canLapse = evidence.length > 0 || expiresAfterMs !== undefined;
    if (canLapse && draft.parentOf(node)?.kind !== 'process' && walks++ < MAX_WALKS)
      checkRepeatable(node, source, draft);
  }
};
