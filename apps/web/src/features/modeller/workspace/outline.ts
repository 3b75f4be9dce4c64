import { decodeText, parseXml, type XmlElement } from '@millrace/xml';
import { kindOf, stemOf, type NamedContent } from './files.ts';

export interface Definition {
  kind: 'process' | 'decision' | 'form';
  id: string;
  name?: string;
}

/** What a file defines, and the names that it uses. It needs only to be well-formed. */
export interface Outline {
  definitions: Definition[];
  jobTypes: string[];
  groups: string[];
  /** What a diagram's elements are called, by id. */
  names: Map<string, string>;
}

const GROUP_ATTRIBUTES = new Map([
  ['assignmentDefinition', 'candidateGroups'],
  ['owner', 'group'],
  ['request', 'groups'],
]);

const DEFINING = { process: ['process'], decision: ['decision', 'decisionService', 'businessKnowledgeModel'] };

const outlines = new WeakMap<NamedContent, Outline>();

/** An expression is no name. */
const plain = (value = ''): string => (value.startsWith('=') ? '' : value.trim());

function collect(element: XmlElement, outline: Outline): void {
  const [id, name] = [element.attribute('id'), element.attribute('name')];
  if (id && name) outline.names.set(id, name);
  const groups = GROUP_ATTRIBUTES.get(element.name);
  if (groups)
    outline.groups.push(
      ...plain(element.attribute(groups))
        .split(',')
        .flatMap((group) => group.trim() || []),
    );
  const type = /^(?:taskDefinition|executionListener)$/.test(element.name) && plain(element.attribute('type'));
  if (type) outline.jobTypes.push(type);
  for (const child of element.children) if (child.name !== 'BPMNDiagram') collect(child, outline);
}

function read({ name, content }: NamedContent, outline: Outline): void {
  const kind = kindOf(name);
  if (kind === 'scenario') return;
  if (kind === 'form') {
    const { id = stemOf(name) } = JSON.parse(decodeText(content)) as { id?: unknown };
    if (typeof id === 'string' && id) outline.definitions.push({ kind, id });
    return;
  }
  const root = parseXml(decodeText(content));
  const wanted = kind === 'bpmn' ? 'process' : 'decision';
  for (const child of root.children) {
    const id = DEFINING[wanted].includes(child.name) && child.attribute('id');
    if (id) outline.definitions.push({ kind: wanted, id, name: child.attribute('name') });
  }
  if (kind === 'bpmn') collect(root, outline);
}

export function outlineOf(file: NamedContent): Outline {
  let outline = outlines.get(file);
  if (outline) return outline;
  outline = { definitions: [], jobTypes: [], groups: [], names: new Map() };
  outlines.set(file, outline);
  try {
    read(file, outline);
  } catch {
    // A file that cannot be read defines nothing. Its editor says why.
  }
  return outline;
}

export const fileDefining = <File extends NamedContent>(
  files: readonly File[],
  kind: Definition['kind'],
  id: string,
): File | undefined =>
  files.find((file) => outlineOf(file).definitions.some((one) => one.kind === kind && one.id === id));
