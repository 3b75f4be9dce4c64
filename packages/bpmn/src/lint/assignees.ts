import { eachNode, type Rule } from './rule.ts';

export const assignees: Rule = eachNode((node, source) => {
  if (node.kind !== 'userTask' || Object.values(node.assignment).some((value) => value !== undefined)) return;
  const mend = 'Add an assignee or candidates, such as <zeebe:assignmentDefinition candidateGroups="finance" />.';
  source.report('TASK_WITHOUT_ASSIGNEE', `names no one to do it, so it goes to its owner's group. ${mend}`);
});
