import { addTo } from '../../collections.ts';
import { handlerIdOf } from '../../design/surroundings.ts';
import { type Container, type FlowNode, isContainer } from '../../model/nodes.ts';
import type { Draft } from '../../read/draft.ts';
import { commonAncestor, dominatorsOf } from '../dominators.ts';
import { type Step, stepsAfter } from '../paths.ts';
import { isEventSubProcess } from '../rule.ts';
import type { Budget } from './budget.ts';

function isUndoable(node: FlowNode, budget: Budget): boolean {
  budget.spend(1);
  if (handlerIdOf(node) !== undefined) return true;
  return isContainer(node) && !isEventSubProcess(node) && node.children.some((child) => isUndoable(child, budget));
}

const isFork = (step: Step): boolean =>
  'kind' in step && ['parallelGateway', 'inclusiveGateway', 'adHocSubProcess'].includes(step.kind);

/** The activities of a scope that compensation undoes, and that can have completed before `anchor` does. */
export function forerunnersOf(anchor: FlowNode, scope: Container, draft: Draft, budget: Budget): FlowNode[] {
  const undoable = scope.children.filter((node) => node !== anchor && isUndoable(node, budget));
  // An event sub-process can start at any time.
  if (undoable.length === 0 || isEventSubProcess(anchor)) return undoable;

  const tree = dominatorsOf(scope, draft);
  budget.spend(tree.size);
  const arrivals = new Map<Step, Step[]>();
  for (const step of tree.keys()) for (const next of stepsAfter(step, draft)) addTo(arrivals, next, step);
  const leadingThere = new Set<Step>([anchor]);
  for (const step of leadingThere) for (const earlier of arrivals.get(step) ?? []) leadingThere.add(earlier);

  const there = tree.get(anchor);
  return undoable.filter((node) => {
    const here = tree.get(node);
    const parting = here && there && commonAncestor(here, there).step;
    if (!parting || parting === anchor) return false;
    return isFork(parting) || node.outgoing.some((flow) => leadingThere.has(flow));
  });
}
