import { isActivity, isContainer, type FlowNode, type Process } from '@millrace/bpmn';
import { standsAlone } from '../elements/scope.ts';

function leaving(node: FlowNode): string[] {
  const last = 'results' in node ? node.results.at(-1) : undefined;
  return last?.kind === 'link' ? [last.catchId] : node.outgoing.map(({ targetId }) => targetId);
}

/** Where a token goes once it is done with `node`: along its flows, or else out of the sub-processes around it. */
function onward(process: Process, node: FlowNode): string[] {
  const next = leaving(node);
  const parent = process.nodes.get(node.parentId ?? '');
  return next.length > 0 || !parent ? next : onward(process, parent);
}

function stepsFrom(process: Process, node: FlowNode): string[] {
  const inside = isContainer(node) ? [...node.startEvents, ...node.children.filter(standsAlone)] : [];
  const border = isActivity(node) ? node.boundaryEvents : [];
  return [...[...inside, ...border].map(({ id }) => id), ...onward(process, node)];
}

/** The way ends at `barrier`. */
export function reachedFrom(process: Process, node: FlowNode, barrier?: FlowNode): Set<string> {
  const reached = new Set(stepsFrom(process, node));
  for (const id of reached) {
    const next = process.nodes.get(id);
    for (const further of next && next !== barrier ? stepsFrom(process, next) : []) reached.add(further);
  }
  return reached;
}

const known = new WeakMap<FlowNode, Set<string>>();

/** The elements that a token at `node` may come to, whatever the conditions say. It has `node` only if that is in a cycle. */
export function downstreamOf(process: Process, node: FlowNode): ReadonlySet<string> {
  const cached = known.get(node);
  if (cached) return cached;
  const reached = reachedFrom(process, node);
  known.set(node, reached);
  return reached;
}

export const comesTo = (process: Process, from: FlowNode, elementId: string): boolean =>
  from.id === elementId || downstreamOf(process, from).has(elementId);
