/** The little of bpmn-moddle's objects that is read here. */
export interface ModelElement {
  id?: string;
  name?: string;
  $instanceOf(type: string): boolean;
  set(property: string, value: undefined): void;
}

interface Drawn extends ModelElement {
  bpmnElement?: ModelElement;
  label?: ModelElement;
}

interface Layout {
  plane?: { planeElement?: Drawn[] };
}

export interface Model {
  rootElement: { diagrams?: Layout[] };
  elementsById: Record<string, ModelElement | undefined>;
}

const COLOURS = ['color:background-color', 'color:border-color', 'bioc:fill', 'bioc:stroke'];

const drawnIn = ({ plane }: Layout): Drawn[] => plane?.planeElement ?? [];

/** A file may hold several processes, and draw only some. */
export function layoutShowing({ rootElement: { diagrams = [] } }: Model, ids: string[]): Layout | undefined {
  const layouts = new Map(diagrams.flatMap((layout) => drawnIn(layout).map((one) => [one.bpmnElement?.id, layout])));
  if (ids.length === 0) return diagrams.find((layout) => drawnIn(layout).length > 0);
  return layouts.get(ids.find((id) => layouts.has(id)) ?? '');
}

/** The author's colours would be mistaken for marks, and may be unreadable in the dark. */
export function removeColours({ rootElement: { diagrams = [] } }: Model): void {
  for (const drawn of diagrams.flatMap(drawnIn)) {
    for (const colour of COLOURS) drawn.set(colour, undefined);
    drawn.label?.set('color:color', undefined);
  }
}

/** Of activities and events, by their ids. */
export function stepNames({ elementsById }: Model): Map<string, string> {
  const isStep = (element: ModelElement): boolean =>
    element.$instanceOf('bpmn:Activity') || (element.$instanceOf('bpmn:Event') && Boolean(element.name));
  return new Map(
    Object.entries(elementsById).flatMap(([id, element]) =>
      element && isStep(element) ? [[id, element.name || id] as const] : [],
    ),
  );
}
