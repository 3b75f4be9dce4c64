import type { XmlElement } from '@millrace/xml';

/**
 * An id need only be unique within its file, and a file made by "save as" keeps its ids. If `root` is imported,
 * this gives the ids in the other files: an element of its own with one of them is reached only through the import.
 */
export function sharedIds(root: XmlElement, siblings: readonly XmlElement[]): Set<string | undefined> {
  const others = siblings.filter((sibling) => sibling !== root);
  const namespace = root.attribute('namespace');
  const isImported = others.some((other) =>
    other.childrenNamed('import').some((element) => element.attribute('namespace') === namespace),
  );
  if (!isImported) return new Set();
  const evaluable = others.flatMap(({ children }) => children.filter(({ name }) => EVALUABLE.has(name)));
  return new Set(evaluable.map((element) => element.attribute('id') || element.attribute('name')));
}

export const EVALUABLE: ReadonlySet<string> = new Set(['decision', 'decisionService', 'businessKnowledgeModel']);
