import { ZEEBE } from '../read/namespaces.ts';
import { findExtension } from '../read/source.ts';
import { textOf } from '../read/values.ts';
import { eachNode, type Rule } from './rule.ts';

export const assignees: Rule = eachNode((node, source) => {
  if (node.kind !== 'userTask') return;
  const assignment = findExtension(source.element, ZEEBE, 'assignmentDefinition');
  if (['assignee', 'candidateGroups', 'candidateUsers'].some((name) => textOf(assignment, name))) return;
  const mend = 'Add an assignee or candidates, such as <zeebe:assignmentDefinition candidateGroups="finance" />.';
  source.report('TASK_WITHOUT_ASSIGNEE', `has no one to do it. ${mend}`);
});
