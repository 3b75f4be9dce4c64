import type { XmlElement } from '@millrace/xml';
import type { FlowNode, ProcessNode } from '../model/nodes.ts';
import type { Process } from '../model/process.ts';
import type { Draft } from './draft.ts';
import { readContents } from './elements/contents.ts';
import { NODE_READERS } from './elements/index.ts';
import { readNode, type Scope } from './elements/node.ts';
import { readLabel } from './extensions/label.ts';
import { readPriority } from './extensions/priority.ts';
import { readRequest } from './extensions/request.ts';
import { readSearchAttributes } from './extensions/search-attributes.ts';
import { readTarget } from './extensions/target.ts';
import { BPMN, ZEEBE } from './namespaces.ts';
import { textOf } from './values.ts';

/** A process whose nodes are read, and whose flows are still to be wired. */
export interface UnwiredProcess extends Omit<Process, 'flows' | 'artifacts'> {
  flowElements: XmlElement[];
}

export function readProcess(draft: Draft, element: XmlElement): UnwiredProcess {
  const { file } = draft;
  const nodes: FlowNode[] = [];
  const flowElements: XmlElement[] = [];

  // This recurses once per level of sub-processes, which the limit on XML nesting bounds.
  function readChildren(container: XmlElement): FlowNode[] {
    const scope: Scope = { parentId: file.sourceOf(container).id, readChildren };
    const children: FlowNode[] = [];
    for (const child of container.children.filter(({ namespace }) => namespace === BPMN)) {
      if (child.name === 'sequenceFlow') flowElements.push(child);
      const read = NODE_READERS.get(child.name);
      if (!read) continue;
      file.used.add(child);
      const node = read(file.sourceOf(child), scope);
      draft.add(node, file.sourceOf(child));
      nodes.push(node);
      children.push(node);
    }
    return children;
  }

  const source = file.sourceOf(element);
  const scope: Scope = { readChildren };
  const root: ProcessNode = {
    kind: 'process',
    ...readNode(source, scope),
    ...readContents(source, scope),
    priority: readPriority(source),
    label: readLabel(source),
  };
  file.used.add(element);
  draft.add(root, source);
  return {
    id: root.id,
    name: root.name,
    versionTag: textOf(source.extension(ZEEBE, 'versionTag'), 'value'),
    documentation: root.documentation,
    request: readRequest(source, root),
    targetMs: readTarget(source),
    searchAttributes: readSearchAttributes(source),
    root,
    nodes: new Map([root, ...nodes].map((node) => [node.id, node])),
    flowElements,
  };
}
