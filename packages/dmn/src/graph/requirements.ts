import { entryOf, isContext, newContext, type Run, type Scope, type Value, VARIABLES } from '@millrace/feel';
import type { XmlElement } from '@millrace/xml';
import type { Frame, GraphNode, Resolve } from './node.ts';

type Getter = (frame: Frame, run: Run) => Value | undefined;

const REFERENCES = new Set(['requiredDecision', 'requiredInput', 'requiredKnowledge']);

/** What a decision or knowledge model requires, and the names that its logic knows those things by. */
export class Requirements {
  readonly nodes: GraphNode[];
  private readonly getters = new Map<string, Getter>();

  constructor(owner: GraphNode, resolve: Resolve) {
    this.nodes = referencesOf(owner.element).flatMap((reference) => resolve(reference) ?? []);
    const byImport = new Map<string, GraphNode[]>();
    for (const node of this.nodes) {
      const prefix = owner.model.imports.find(({ model }) => model === node.model)?.name ?? '';
      const group = byImport.get(prefix) ?? [];
      byImport.set(prefix, group);
      group.push(node);
    }
    const local = byImport.get('') ?? [];
    byImport.delete('');
    if (owner.model.dialect === 'standard') warnOfNamesakes(owner, local);
    // Later names win, so the standard's come last.
    for (const node of local) if (node.kind === 'decision') this.addCamundaNames(node);
    if (owner.kind === 'knowledgeModel') this.add(owner.variableName, owner);
    for (const node of local) this.add(node.name, node);
    for (const node of local) this.add(node.variableName, node);
    for (const [prefix, nodes] of byImport) this.getters.set(prefix, (frame, run) => contextOf(nodes, frame, run));
  }

  get names(): Iterable<string> {
    return this.getters.keys();
  }

  /** Any other name is read straight from the variables, since Camunda's files declare no inputs. */
  scopeIn(frame: Frame): Scope {
    return { parent: VARIABLES, own: (name, run) => this.getters.get(name)?.(frame, run) };
  }

  private add(name: string, node: GraphNode): void {
    this.getters.set(name, (frame, run) => node.valueIn(frame, run));
  }

  /** Camunda 8 knows a required decision by its id, and Camunda 7 by the names of its outputs. */
  private addCamundaNames(node: GraphNode): void {
    const outputs = node.element.child('decisionTable')?.childrenNamed('output') ?? [];
    for (const output of node.model.dialect === 'camunda8' ? [] : outputs) {
      const name = output.attribute('name');
      if (!name) continue;
      if (outputs.length === 1) this.add(name, node);
      else this.getters.set(name, (frame, run) => columnOf(node.valueIn(frame, run) ?? null, name, run));
    }
    this.add(node.id, node);
  }
}

function warnOfNamesakes(owner: GraphNode, nodes: GraphNode[]): void {
  const byName = new Map<string, GraphNode>();
  for (const node of nodes) {
    if ((byName.get(node.variableName) ?? node) !== node) {
      const message = `"${owner.name}" requires two elements called "${node.variableName}", and sees only the later. Rename one.`;
      owner.model.reporter.warn(owner.element, 'DUPLICATE_NAME', message);
    }
    byName.set(node.variableName, node);
  }
}

function referencesOf(element: XmlElement): XmlElement[] {
  return [...element.childrenNamed('informationRequirement'), ...element.childrenNamed('knowledgeRequirement')]
    .flatMap((requirement) => requirement.children)
    .filter((child) => REFERENCES.has(child.name));
}

export function contextOf(nodes: GraphNode[], frame: Frame, run: Run): Value {
  run.spend(nodes.length);
  const context = newContext();
  for (const node of nodes) context[node.variableName] = node.valueIn(frame, run) ?? null;
  return context;
}

function columnOf(result: Value, name: string, run: Run): Value {
  const cellOf = (row: Value): Value => (isContext(row) ? (entryOf(row, name) ?? null) : null);
  if (!Array.isArray(result)) return cellOf(result);
  run.spend(result.length);
  return result.map(cellOf);
}
