import type { XmlElement } from '@millrace/xml';
import { addTo } from '../../collections.ts';
import type { BpmnFile } from '../bpmn-file.ts';

/** What each element is tied to. */
export type Associations = ReadonlyMap<XmlElement, XmlElement[]>;

/** Tools put associations anywhere in the file and draw them in either direction, so neither counts. */
export function readAssociations(file: BpmnFile): Associations {
  const associations = new Map<XmlElement, XmlElement[]>();
  const tie = (one: XmlElement | undefined, other: XmlElement | undefined): void => {
    if (!one || !other) return;
    addTo(associations, one, other);
    addTo(associations, other, one);
  };

  for (const element of file.root.descendants(({ name }) => name !== 'extensionElements')) {
    if (element.namespace !== file.root.namespace) continue;
    if (element.name === 'association') {
      tie(file.find(element.attribute('sourceRef')), file.find(element.attribute('targetRef')));
    } else if (element.name === 'dataInputAssociation') {
      for (const data of element.childrenNamed('sourceRef')) tie(element.parent, file.find(data.text));
    } else if (element.name === 'dataOutputAssociation') {
      tie(element.parent, file.find(element.child('targetRef')?.text));
    }
  }
  return associations;
}
