import type { XmlElement } from '@millrace/xml';
import type { FlowNode, Gateway } from '../../model/nodes.ts';
import { readListeners } from '../extensions/listeners.ts';
import { MILLRACE } from '../namespaces.ts';
import type { Source } from '../source.ts';
import { readPeriod, requireText, textOf } from '../values.ts';

/** Where an element lies, and the way to read the elements that lie in it. */
export interface Scope {
  parentId?: string;
  readChildren: (container: XmlElement) => FlowNode[];
}

export type NodeReader = (source: Source, scope: Scope) => FlowNode;

/** What all nodes have. Flows are filled in once every node has been read. */
export function readNode(source: Source, scope: Scope): Omit<Gateway, 'kind'> {
  const { element } = source;
  const owner = source.extension(MILLRACE, 'owner');
  return {
    id: requireText(source, element, 'id', 'a-unique-id'),
    name: textOf(element, 'name'),
    documentation: element.child('documentation')?.text.trim() || undefined,
    tag: element.name,
    line: element.line,
    parentId: scope.parentId,
    incoming: [],
    outgoing: [],
    inputs: [],
    outputs: [],
    ...readListeners(source),
    owner: textOf(owner, 'group'),
    remindEveryMs: owner && readPeriod(source, owner, 'remindEvery'),
  };
}
