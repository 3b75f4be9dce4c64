import type { ProcessDiagram } from '@millrace/api';
import { t } from './messages.ts';

export type NameOf = (elementId: string) => string;

/** A flow without a name is called after its ends, and anything else by its id. */
export function namesOf(diagram: Pick<ProcessDiagram, 'processId' | 'name' | 'elements'> | undefined): NameOf {
  const elements = new Map(diagram?.elements.map((element) => [element.id, element]));
  const nameOf: NameOf = (id) => {
    if (id === diagram?.processId) return diagram.name ?? id;
    const { name, sourceId, targetId } = elements.get(id) ?? {};
    return name ?? (sourceId && targetId ? t('flow', { source: nameOf(sourceId), target: nameOf(targetId) }) : id);
  };
  return nameOf;
}
