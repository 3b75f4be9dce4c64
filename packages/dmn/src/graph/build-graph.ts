import type { XmlElement } from '@millrace/xml';
import type { Model } from '../model/model.ts';
import { placeOf } from '../model/reporter.ts';
import { reportCycles } from './cycles.ts';
import { DecisionNode } from './decision-node.ts';
import { InputNode } from './input-node.ts';
import { KnowledgeNode } from './knowledge-node.ts';
import type { GraphNode } from './node.ts';
import { ServiceNode } from './service-node.ts';

type Index = Map<Model, Map<string, GraphNode>>;

const NODE_CLASSES = new Map<string, new (element: XmlElement, model: Model) => GraphNode>([
  ['inputData', InputNode],
  ['decision', DecisionNode],
  ['businessKnowledgeModel', KnowledgeNode],
  ['decisionService', ServiceNode],
]);

/** Compiles the elements of all the models, and joins them by their requirements. */
export function buildGraph(models: readonly Model[]): GraphNode[] {
  const index: Index = new Map(models.map((model) => [model, nodesOf(model)]));
  const nodes = [...index.values()].flatMap((byId) => [...byId.values()]);
  for (const model of models) model.types.check();
  for (const node of nodes) node.type = node.model.types.of(node.element.child('variable'));
  for (const node of nodes) node.link((reference) => resolve(reference, node.model, index));
  reportCycles(nodes);
  return nodes;
}

function nodesOf(model: Model): Map<string, GraphNode> {
  const nodes = new Map<string, GraphNode>();
  for (const element of model.root.children) {
    const NodeClass = element.namespace === model.root.namespace ? NODE_CLASSES.get(element.name) : undefined;
    if (!NodeClass) continue;
    const node = new NodeClass(element, model);
    if (node.id === '') {
      model.reporter.error(element, 'MISSING_ID', `A ${element.name} has neither an id nor a name. Give it both.`);
    } else if (nodes.has(node.id)) {
      model.reporter.error(element, 'DUPLICATE_ID', `Two elements have the id "${node.id}". Change one of them.`);
    } else {
      nodes.set(node.id, node);
    }
  }
  return nodes;
}

/** An `href` is `#id`, or `namespace#id` for an element of an imported file. */
function resolve(reference: XmlElement, model: Model, index: Index): GraphNode | undefined {
  const href = reference.attribute('href')?.trim() ?? '';
  const hash = href.lastIndexOf('#');
  const [namespace, id] = [href.slice(0, Math.max(hash, 0)), href.slice(hash + 1)];
  const reachable = [model, ...model.imports.map((each) => each.model)];
  const homes = namespace === '' ? [model] : reachable.filter((each) => each.namespace === namespace);
  const node = homes.map((home) => index.get(home)?.get(id)).find((found) => found !== undefined);
  if (node) return node;
  const message = `${placeOf(reference)} refers to "${href}", which does not exist. Correct the reference, or remove it.`;
  // An input that is not declared is still read from the variables.
  if (reference.name === 'requiredInput') model.reporter.warn(reference, 'UNKNOWN_REFERENCE', message);
  else model.reporter.error(reference, 'UNKNOWN_REFERENCE', message);
  return undefined;
}
