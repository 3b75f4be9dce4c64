import type { Problem, XmlElement } from '@millrace/xml';
import { RULES } from './lint/index.ts';
import type { Process } from './model/process.ts';
import { SEVERITIES } from './problem-codes.ts';
import { quote } from './quote.ts';
import { build } from './read/build.ts';
import { BPMN } from './read/namespaces.ts';

export interface BpmnReading {
  /** The executable processes. They are safe to run only if no problem is an error. */
  processes: Process[];
  /** In the order of their lines. */
  problems: Problem[];
}

export function isBpmn(root: XmlElement): boolean {
  return root.name === 'definitions' && root.namespace === BPMN;
}

/** Builds the file's processes and checks them. It never throws: whatever is wrong is among the problems. */
export function readBpmn(root: XmlElement): BpmnReading {
  if (!isBpmn(root)) return { processes: [], problems: [notBpmn(root)] };
  const { draft, processes } = build(root);
  for (const rule of RULES) rule(draft);
  return { processes, problems: draft.file.problems.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0)) };
}

/** The same processes without the checks, for a file that was accepted earlier and stored. */
export function buildProcesses(root: XmlElement): Process[] {
  return isBpmn(root) ? build(root).processes : [];
}

function notBpmn({ name, namespace, line }: XmlElement): Problem {
  const message =
    `The file is not BPMN 2.0: its root is ${quote(name)} in the namespace ${quote(namespace)}, ` +
    `not "definitions" in "${BPMN}". Export it as BPMN 2.0 XML.`;
  return { severity: SEVERITIES.NOT_BPMN, code: 'NOT_BPMN', message, line };
}
