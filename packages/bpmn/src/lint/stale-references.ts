import type { XmlElement } from '@millrace/xml';
import { quote } from '../quote.ts';
import { BPMN } from '../read/namespaces.ts';
import { textOf } from '../read/values.ts';
import type { Rule } from './rule.ts';

/** These references have no effect on the run, but one that leads nowhere shows that something was lost. */
export const staleReferences: Rule = ({ file }) => {
  const isBpmn = ({ namespace }: XmlElement): boolean => namespace === BPMN;
  const ids = new Set([...file.root.descendants(isBpmn)].map((element) => textOf(element, 'id')));

  for (const element of file.elements) {
    for (const [name, reference] of referencesOf(element)) {
      if (!reference || ids.has(reference) || ids.has(element.resolveName(reference).name)) continue;
      const source = textOf(element, 'id') === undefined ? file.ownerOf(element) : file.sourceOf(element);
      const cause = `has ${name} ${quote(reference)}, but nothing has that id.`;
      source.report('STALE_REFERENCE', `${cause} Draw the missing element again, or remove the reference.`, element);
    }
  }
};

function referencesOf(element: XmlElement): [name: string, reference: string | undefined][] {
  switch (element.name) {
    case 'incoming':
    case 'outgoing':
    case 'flowNodeRef':
      return [[element.name, element.text.trim()]];
    case 'association':
    case 'messageFlow':
      return ['sourceRef', 'targetRef'].map((name) => [name, textOf(element, name)]);
    case 'participant':
      return [['processRef', textOf(element, 'processRef')]];
    default:
      return [];
  }
}
