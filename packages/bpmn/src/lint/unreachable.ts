import { isActivity, isContainer } from '../model/nodes.ts';
import { reachableSteps } from './paths.ts';
import { eachNode, type Rule } from './rule.ts';

export const unreachableElements: Rule = eachNode((scope, _, draft) => {
  // A process with no start event has its own error, and a warning for each of its elements would bury that.
  if (!isContainer(scope) || (scope.kind === 'process' && scope.startEvents.length === 0)) return;
  const reached = new Set(reachableSteps(scope, draft));
  for (const node of scope.children) {
    // A boundary event shares the fate of its activity.
    if (reached.has(node) || node.kind === 'boundaryEvent') continue;
    const mend =
      isActivity(node) && node.isForCompensation
        ? 'Associate it with the compensation boundary event of an activity that runs, or remove it.'
        : 'Connect it to a path from a start event, or remove it.';
    draft.sourceOf(node).report('UNREACHABLE_ELEMENT', `can never be reached. ${mend}`);
  }
});
