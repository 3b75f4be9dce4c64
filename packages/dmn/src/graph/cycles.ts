import type { GraphNode } from './node.ts';

/** Reports each decision that closes a cycle of requirements. It does not recurse, since chains may be long. */
export function reportCycles(nodes: Iterable<GraphNode>): void {
  const state = new Map<GraphNode, 'open' | 'done'>();
  for (const start of nodes) {
    if (state.has(start)) continue;
    state.set(start, 'open');
    const path = [{ node: start, pending: [...start.prerequisites] }];
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const next = top.pending.pop();
      if (!next) {
        state.set(top.node, 'done');
        path.pop();
      } else if (state.get(next) === 'open') {
        const message = `The decision "${next.name}" requires itself, by way of "${top.node.name}". Remove one of the requirements.`;
        next.model.reporter.error(next.element, 'CYCLIC_REQUIREMENT', message);
      } else if (!state.has(next)) {
        state.set(next, 'open');
        path.push({ node: next, pending: [...next.prerequisites] });
      }
    }
  }
}
