import type { Result } from '../model/events.ts';
import { effectRoleOf, isContainer, type FlowNode } from '../model/nodes.ts';
import { jobOf } from './jobs.ts';

/** A process; or for lint, where ids may be missing or repeated, a view of one that goes by the XML. */
interface Graph {
  nodes: { get(id: string): FlowNode | undefined };
  parentOf?(node: FlowNode): FlowNode | undefined;
}

function parentIn(graph: Graph, node: FlowNode): FlowNode | undefined {
  if (graph.parentOf) return graph.parentOf(node);
  return node.parentId === undefined ? undefined : graph.nodes.get(node.parentId);
}

const THROWN_TO_OTHERS = new Set<Result['kind']>(['signal', 'escalation', 'compensation']);

/** Whether a step sets work going that cannot be taken back, and so acts on an approval before it. Another approval does not. */
export function actsOutside(node: FlowNode): boolean {
  if (node.kind === 'userTask') return node.approval === undefined;
  const setsOthersGoing = 'results' in node && node.results.some(({ kind }) => THROWN_TO_OTHERS.has(kind));
  return node.kind === 'callActivity' || setsOthersGoing || jobOf(node) !== undefined;
}

export const waitsForEvent = (node: FlowNode): boolean =>
  (node.kind === 'catchEvent' || node.kind === 'receiveTask') && node.triggers.length > 0;

/** Whether `node` is `inner`, or holds it at any depth. */
export function encloses(graph: Graph, node: FlowNode, inner: FlowNode): boolean {
  for (let step: FlowNode | undefined = inner; step; step = parentIn(graph, step)) if (step === node) return true;
  return false;
}

/** By sequence flows and links, within one scope. */
function nextInScope({ nodes }: Graph, node: FlowNode): FlowNode[] {
  const last = 'results' in node ? node.results.at(-1) : undefined;
  const ids = last?.kind === 'link' ? [last.catchId] : node.outgoing.map(({ targetId }) => targetId);
  return ids.flatMap((id) => nodes.get(id) ?? []);
}

const holdsEffect = (node: FlowNode): boolean =>
  isContainer(node) ? node.children.some(holdsEffect) : effectRoleOf(node) !== undefined;

/** Whether running it once more would only ask people to decide. Reminders on its boundary events do no harm. */
export function isRepeatable(graph: Graph, node: FlowNode): boolean {
  if (!isContainer(node)) return !actsOutside(node) && !waitsForEvent(node);
  if (node.kind !== 'subProcess' || node.variant === 'event' || holdsEffect(node)) return false;
  const isEntry = (child: FlowNode): boolean =>
    child.incoming.length === 0 &&
    child.kind !== 'boundaryEvent' &&
    !node.eventSubProcesses.some((one) => one === child);
  const reached = new Set(node.children.filter(isEntry));
  for (const step of reached) {
    if (!isRepeatable(graph, step)) return false;
    for (const next of nextInScope(graph, step)) reached.add(next);
  }
  return true;
}

/** Whether the flow comes back from a step to the approval, as it does when a refusal sends the case back for rework. */
export function leadsBack(graph: Graph, from: FlowNode, approval: FlowNode): 'always' | 'maybe' | 'never' {
  const around = new Set([approval]);
  for (const node of around) around.add(parentIn(graph, node) ?? node);
  const left = new Set([from]);
  let [comesBack, ends] = [false, false];
  for (const node of left) {
    const next = nextInScope(graph, node);
    const parent = parentIn(graph, node);
    if (next.length === 0 && parent) left.add(parent);
    ends ||= !parent;
    for (const step of next) {
      if (around.has(step)) comesBack = true;
      else left.add(step);
    }
  }
  return !comesBack ? 'never' : ends ? 'maybe' : 'always';
}

/** A sub-process that can end between an approval and the step that acts on it, and cannot be run again to ask anew. */
export function obstacleToAskingAgain(graph: Graph, approval: FlowNode): FlowNode | undefined {
  let obstacle: FlowNode | undefined;
  for (let from: FlowNode | undefined = approval; from; from = parentIn(graph, from)) {
    if (from.kind === 'process') return undefined;
    if (!isRepeatable(graph, from)) obstacle ??= from;
    const reached = new Set<FlowNode>([from]);
    let endsUnused = false;
    for (const node of reached) {
      const next = nextInScope(graph, node);
      endsUnused ||= next.length === 0;
      for (const step of next) {
        if (!actsOutside(step) && !holdsEffect(step)) reached.add(step);
        else if (obstacle) return obstacle;
      }
    }
    if (!endsUnused) return undefined;
  }
  return undefined;
}
