import { t } from '../messages.ts';
import { allIn, is, listOf, partOf } from '../model/elements.ts';
import type { ModdleElement, Modeler } from '../model/types.ts';
import type { DiagramFile } from './read-diagram.ts';

/** One of a file's drawings. The insides of collapsed sub-processes belong to the drawing that they are reached from. */
export interface Sheet {
  diagram: ModdleElement;
  name: string;
}

const DRAWABLE = [
  'bpmn:FlowNode',
  'bpmn:SequenceFlow',
  'bpmn:DataObjectReference',
  'bpmn:DataStoreReference',
  'bpmn:Participant',
  'bpmn:Lane',
  'bpmn:MessageFlow',
  'bpmn:Artifact',
  'bpmn:ConversationNode',
];

const subjectOf = (diagram: ModdleElement): ModdleElement | undefined =>
  partOf(partOf(diagram, 'plane'), 'bpmnElement');

const drawnOn = (diagram: ModdleElement): (ModdleElement | undefined)[] =>
  listOf(partOf(diagram, 'plane'), 'planeElement').map((drawn) => partOf(drawn, 'bpmnElement'));

export function sheetsOf({ definitions }: DiagramFile): Sheet[] {
  const diagrams = listOf(definitions, 'diagrams').filter((diagram) => {
    const subject = subjectOf(diagram);
    return diagram.plane && (!subject || subject.$type === 'bpmn:Collaboration' || is(subject, 'bpmn:Process'));
  });
  const filled = diagrams.filter((diagram) => drawnOn(diagram).length > 0);
  return (filled.length > 0 ? filled : diagrams).map((diagram, index) => ({
    diagram,
    name: subjectOf(diagram)?.name || diagram.name || t('sheetNumber', { number: index + 1 }),
  }));
}

/** The sheet on which that element, or else the nearest thing around it, is drawn. */
export function sheetShowing(sheets: Sheet[], element: ModdleElement | undefined): Sheet | undefined {
  if (!element) return undefined;
  const shows = ({ diagram }: Sheet): boolean =>
    subjectOf(diagram) === element || drawnOn(diagram).some((each) => each === element || each?.processRef === element);
  return sheets.find(shows) ?? sheetShowing(sheets, element.$parent);
}

/** What is in the file, but neither on the canvas nor on another sheet. */
export function notShown(modeler: Modeler, file: DiagramFile, open: Sheet): ModdleElement[] {
  const registry = modeler.get('elementRegistry');
  const others = sheetsOf(file).filter(({ diagram }) => diagram !== open.diagram);
  const elsewhere = new Set(others.flatMap(({ diagram }) => drawnOn(diagram)));
  const onOpen = new Set(drawnOn(open.diagram));
  // In the order of the file, a sub-process's drawing may come before or after the one that leads to it.
  const insides = new Map(listOf(file.definitions, 'diagrams').map((diagram) => [subjectOf(diagram), diagram]));
  for (const element of elsewhere) {
    const inside = element && !onOpen.has(element) && insides.get(element);
    for (const each of inside ? drawnOn(inside) : []) elsewhere.add(each);
  }
  return listOf(file.definitions, 'rootElements')
    .flatMap(allIn)
    .filter((each) => is(each, ...DRAWABLE) && !registry.get(each.id ?? '') && !elsewhere.has(each));
}
