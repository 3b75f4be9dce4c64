import type { XmlElement } from '@millrace/xml';
import { addTo, wordSet } from '../collections.ts';
import type { Artifact } from '../model/process.ts';
import type { BpmnFile } from './bpmn-file.ts';
import { textOf } from './values.ts';
import type { Associations } from './wiring/associations.ts';

const ARTIFACTS = wordSet(
  'participant lane textAnnotation group dataObject dataObjectReference dataStore dataStoreReference',
);

/** The drawing's other elements, by the process that they belong to. */
export function readArtifacts(file: BpmnFile, associations: Associations): Map<XmlElement | undefined, Artifact[]> {
  const artifacts = new Map<XmlElement | undefined, Artifact[]>();
  for (const element of file.elements.filter(({ name }) => ARTIFACTS.has(name))) {
    const members = element.childrenNamed('flowNodeRef').flatMap(({ text }) => file.find(text) ?? []);
    const related = [...new Set([...members, ...(associations.get(element) ?? [])])];
    addTo(artifacts, homeOf(file, element, related), {
      id: textOf(element, 'id') ?? '',
      tag: element.name,
      text: captionOf(file, element),
      elementIds: related.flatMap((each) => textOf(each, 'id') ?? []),
    });
  }
  return artifacts;
}

/** What lies outside every process goes with what it is tied to, or else with the first executable process. */
function homeOf(file: BpmnFile, element: XmlElement, related: XmlElement[]): XmlElement | undefined {
  if (element.name === 'participant') return file.find(element.attribute('processRef'));
  return processAround(element) ?? related.map(processAround).find(Boolean) ?? file.executable[0];
}

function processAround(element: XmlElement): XmlElement | undefined {
  return element.name === 'process' ? element : element.parent && processAround(element.parent);
}

function captionOf(file: BpmnFile, element: XmlElement): string | undefined {
  if (element.name === 'textAnnotation') return element.child('text')?.text.trim();
  if (element.name === 'group') return textOf(file.find(element.attribute('categoryValueRef')), 'value');
  return textOf(element, 'name');
}
