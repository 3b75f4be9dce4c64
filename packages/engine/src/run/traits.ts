import { effectRoleOf, isContainer, type FlowNode, type Process } from '@millrace/bpmn';

// Most processes have none of these, and so skip the work that they would need after every step.

function trait(matches: (node: FlowNode) => boolean): (process: Process) => boolean {
  const known = new WeakMap<Process, boolean>();
  return (process) => {
    const has = known.get(process) ?? [...process.nodes.values()].some(matches);
    known.set(process, has);
    return has;
  };
}

export const hasInclusiveJoin = trait((node) => node.kind === 'inclusiveGateway' && node.incoming.length > 1);

export const hasConditionalEvent = trait(
  (node) => 'triggers' in node && node.triggers.some(({ kind }) => kind === 'conditional'),
);

export const concernsPeople = trait(
  (node) => node.kind === 'userTask' || (node.kind === 'process' && node.label !== undefined),
);

/** Whether it is, or holds at any depth, a task whose effect can be undone. */
export const holdsCompensable = (node: FlowNode): boolean =>
  isContainer(node) ? node.children.some(holdsCompensable) : effectRoleOf(node) === 'compensable';
