import type { Container } from '../model/nodes.ts';
import type { Draft } from '../read/draft.ts';
import { entriesOf, reachableSteps, type Step, stepsAfter } from './paths.ts';

/** A step, under the last step that every path to it passes. */
export class Dominated {
  readonly step: Step;
  readonly parent: Dominated;
  readonly depth: number;
  /** An ancestor at a skew-binary distance, which makes a climb take logarithmic time. */
  readonly jump: Dominated;

  constructor(step: Step, parent?: Dominated) {
    this.step = step;
    this.parent = parent ?? this;
    this.depth = parent ? parent.depth + 1 : 0;
    const isEven = parent && parent.depth - parent.jump.depth === parent.jump.depth - parent.jump.jump.depth;
    this.jump = isEven ? parent.jump.jump : this.parent;
  }
}

/** The dominator tree of a scope, in the order of the flow. Flows that lead back into a loop count for nothing. */
export function dominatorsOf(scope: Container, draft: Draft): Map<Step, Dominated> {
  const root = new Dominated(scope);
  const parents = new Map<Step, Dominated>(entriesOf(scope).map((entry) => [entry, root]));
  const tree = new Map<Step, Dominated>();
  for (const step of reachableSteps(scope, draft)) {
    const here = new Dominated(step, parents.get(step));
    tree.set(step, here);
    for (const next of stepsAfter(step, draft)) parents.set(next, commonAncestor(parents.get(next) ?? here, here));
  }
  return tree;
}

export function commonAncestor(first: Dominated, second: Dominated): Dominated {
  let one = ancestorAt(first, second.depth);
  let other = ancestorAt(second, first.depth);
  while (one !== other) [one, other] = one.jump === other.jump ? [one.parent, other.parent] : [one.jump, other.jump];
  return one;
}

export function ancestorAt(start: Dominated, depth: number): Dominated {
  let node = start;
  while (node.depth > depth) node = node.jump.depth >= depth ? node.jump : node.parent;
  return node;
}
