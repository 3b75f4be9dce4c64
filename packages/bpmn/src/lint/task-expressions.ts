import { checkUnusedExpression } from '../read/expressions.ts';
import { ZEEBE } from '../read/namespaces.ts';
import { findExtension } from '../read/source.ts';
import { eachNode, type Rule } from './rule.ts';

const ATTRIBUTES = {
  assignmentDefinition: ['assignee', 'candidateGroups', 'candidateUsers'],
  taskSchedule: ['dueDate', 'followUpDate'],
};

/** These settings do not change how a token moves, so a fault in them does not refuse a deployment. */
export const taskExpressions: Rule = eachNode((node, source) => {
  if (node.kind !== 'userTask') return;
  for (const [name, attributes] of Object.entries(ATTRIBUTES)) {
    const at = findExtension(source.element, ZEEBE, name);
    if (at) for (const attribute of attributes) checkUnusedExpression(source, at, attribute);
  }
});
