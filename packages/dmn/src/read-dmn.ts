import { Abort, type Environment, toJson } from '@millrace/feel';
import type { Problem, XmlElement } from '@millrace/xml';
import type { Decision, DecisionEvaluation } from './decision.ts';
import { buildGraph } from './graph/build-graph.ts';
import type { GraphNode } from './graph/node.ts';
import { checkElements } from './model/check-elements.ts';
import { loadModels } from './model/imports.ts';
import { CAMUNDA, isDmn, ZEEBE } from './model/namespaces.ts';
import { sharedIds } from './model/shared-ids.ts';
import { DecisionRun } from './trace.ts';

/**
 * Compiles a DMN file. `siblings` are the other DMN files of its deployment, which it may import; their own problems
 * are not reported here. It never throws, and gives the decisions even where it finds errors: only an evaluation that
 * reaches a faulty part fails.
 */
export function readDmn(root: XmlElement, siblings: XmlElement[] = []): { decisions: Decision[]; problems: Problem[] } {
  if (!isDmn(root)) {
    const message = `The file is not DMN: its root is "${root.name}" in the namespace "${root.namespace}". Save it as DMN 1.1 to 1.5.`;
    return { decisions: [], problems: [{ severity: 'error', code: 'NOT_DMN', message, line: root.line }] };
  }
  const models = loadModels(root, siblings);
  const [model] = models;
  checkElements(root, model.reporter);
  const taken = sharedIds(root, siblings);
  const decisions = buildGraph(models).flatMap((node) => {
    if (node.model !== model || node.kind === 'input') return [];
    if (!taken.has(node.id)) return [decisionOf(node, node.kind)];
    const message = `"${node.name}" has the id "${node.id}", as has an element of another file, so it can be used only through an import. To evaluate it by itself, change its id.`;
    model.reporter.warn(node.element, 'SHARED_ID', message);
    return [];
  });
  return {
    decisions,
    problems: model.reporter.problems.toSorted((left, right) => (left.line ?? 0) - (right.line ?? 0)),
  };
}

function decisionOf(node: GraphNode, kind: Decision['kind']): Decision {
  const { id, name, element } = node;
  const versionTag =
    element.child('extensionElements')?.child('versionTag', ZEEBE)?.attribute('value') ??
    element.attribute('versionTag', CAMUNDA);
  return {
    id,
    name,
    kind,
    ...(versionTag ? { versionTag } : {}),
    evaluate: (environment) => evaluate(node, environment),
  };
}

function evaluate(node: GraphNode, environment: Environment): DecisionEvaluation {
  const run = new DecisionRun(environment);
  try {
    const result = toJson(node.evaluateAlone(run), run);
    return { ok: true, result, trace: run.trace, warnings: run.warnings };
  } catch (error) {
    if (!(error instanceof Abort)) throw error;
    const decisionId = run.current?.decisionId ?? node.id;
    return { ok: false, message: error.message, decisionId, trace: run.trace, warnings: run.warnings };
  }
}
