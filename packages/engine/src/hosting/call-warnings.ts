import { effectRoleOf, isActivity, type CallActivity, type FlowNode, type Process } from '@millrace/bpmn';
import type { Problem } from '@millrace/xml';

/** What is deployed together, by id. */
export interface Company {
  processes: Map<string, Process>;
  decisions: Set<string>;
  forms: Set<string>;
}

const warning = ({ id, line }: FlowNode, code: string, message: string): Problem => ({
  severity: 'warning',
  code,
  message: `"${id}" ${message}`,
  elementId: id,
  line,
});

function missingTarget(node: FlowNode, { processes, decisions }: Company): Problem[] {
  if ((node.kind !== 'callActivity' && node.kind !== 'decisionTask') || node.binding.kind !== 'deployment') return [];
  const [id, known] = node.kind === 'callActivity' ? [node.processId, processes] : [node.decisionId, decisions];
  if (typeof id !== 'string' || known.has(id)) return [];
  const message = `calls "${id}" from its own deployment, which is not among these files, so it will park. Deploy the two together.`;
  return [warning(node, 'TARGET_NOT_IN_DEPLOYMENT', message)];
}

function missingForm(node: FlowNode, { forms }: Company): Problem[] {
  const form = 'form' in node ? node.form : undefined;
  if (form?.binding.kind !== 'deployment' || forms.has(form.id)) return [];
  const message = `shows the form "${form.id}" from its own deployment, which is not among these files, so no one can fill it in. Deploy the two together.`;
  return [warning(node, 'TARGET_NOT_IN_DEPLOYMENT', message)];
}

/** In the called process, or in one that it calls in turn. */
function pivotBehind(call: CallActivity, { processes }: Company): FlowNode | undefined {
  const reached = new Set([call.processId]);
  for (const id of reached) {
    for (const node of (typeof id === 'string' && processes.get(id)?.nodes.values()) || []) {
      if (effectRoleOf(node) === 'pivot') return node;
      if (node.kind === 'callActivity') reached.add(node.processId);
    }
  }
  return undefined;
}

function unguardedPivot(node: FlowNode, company: Company): Problem[] {
  const pivot = node.kind === 'callActivity' && pivotBehind(node, company);
  if (!pivot) return [];
  const message =
    `calls a process with the pivot "${pivot.id}", which guards only its own instance: this process's steps can still be ` +
    'compensated after it. Move the pivot here, or those steps into the called process.';
  return [warning(node, 'PIVOT_IN_CALLED_PROCESS', message)];
}

/** The warnings that need more than one file to see. */
export function callWarnings(process: Process, company: Company): Problem[] {
  const nodes = [...process.nodes.values()];
  const canUndo = nodes.some((node) => isActivity(node) && node.compensationHandlerId !== undefined);
  return nodes.flatMap((node) => [
    ...missingTarget(node, company),
    ...missingForm(node, company),
    ...(canUndo ? unguardedPivot(node, company) : []),
  ]);
}
