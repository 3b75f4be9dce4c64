/** The parts of bpmn-js and bpmn-moddle that the modeller uses. Their own types are mostly `any`. */
import type BaseViewer from 'bpmn-js/lib/BaseViewer';
import type { Box } from '../../../../shared/case/diagram/framing.ts';

export type { Box };

export interface Point {
  x: number;
  y: number;
}

export interface PropertyDescriptor {
  name: string;
  type: string;
  default?: string | number | boolean;
  isAttr?: boolean;
  isMany?: boolean;
  isReference?: boolean;
  isVirtual?: boolean;
}

/** An element of the file, such as a `bpmn:ServiceTask` or a `zeebe:TaskDefinition`. */
export interface ModdleElement {
  readonly $type: string;
  /** Other tools' elements are generic: they have no `properties`, and keep their children in `$children`. */
  readonly $descriptor: { isGeneric?: boolean; ns: { uri?: string }; properties?: PropertyDescriptor[] };
  /** Attributes that its type does not know. */
  readonly $attrs?: Record<string, string>;
  $parent?: ModdleElement;
  $children?: ModdleElement[];
  id?: string;
  name?: string;
  $instanceOf(type: string): boolean;
  /** A list that is absent is made, empty. */
  get<Value = unknown>(property: string): Value;
  /** Bypasses undo and saving. In the editor, use `modeling`. */
  set(property: string, value: unknown): void;
  [property: string]: unknown;
}

export interface ParseWarning {
  message: string;
  element?: ModdleElement;
  property?: string;
  value?: string;
}

export interface Moddle {
  /** Only the editor's has it. */
  ids: {
    assigned(id: string): ModdleElement | false;
    claim(id: string, element: ModdleElement): void;
    unclaim(id: string): void;
    clear(): void;
    nextPrefixed(prefix: string, element?: ModdleElement): string;
  };
  create(type: string, properties?: object): ModdleElement;
  createAny(name: string, namespace: string, properties?: object): ModdleElement;
  getPackages(): { uri: string; types: { properties?: PropertyDescriptor[] }[] }[];
  getPropertyDescriptor(element: ModdleElement, property: string): PropertyDescriptor;
  fromXML(
    xml: string,
  ): Promise<{ rootElement: ModdleElement; elementsById: Record<string, ModdleElement>; warnings: ParseWarning[] }>;
  toXML(element: ModdleElement, options?: { format?: boolean }): Promise<{ xml: string }>;
}

/** A shape, connection, label or root on the canvas. A connection has `waypoints` in place of a box. */
export interface DiagramElement extends Box {
  id: string;
  type: string;
  businessObject: ModdleElement;
  di: ModdleElement;
  parent?: DiagramElement;
  children?: DiagramElement[];
  incoming?: DiagramElement[];
  outgoing?: DiagramElement[];
  source?: DiagramElement;
  target?: DiagramElement;
  host?: DiagramElement;
  attachers?: DiagramElement[];
  labelTarget?: DiagramElement;
  waypoints?: Point[];
  collapsed?: boolean;
  hidden?: boolean;
}

export interface EventBus {
  on<Event>(events: string | string[], listener: (event: Event) => unknown): void;
  on<Event>(events: string | string[], priority: number, listener: (event: Event) => unknown): void;
  off(events: string | string[], listener: (event: never) => unknown): void;
  fire(event: string, data?: object): unknown;
}

export interface Canvas {
  addMarker(element: DiagramElement, marker: string): void;
  removeMarker(element: DiagramElement, marker: string): void;
  findRoot(element: DiagramElement | string): DiagramElement | undefined;
  getRootElement(): DiagramElement;
  setRootElement(root: DiagramElement): void;
  getContainer(): HTMLElement;
  focus(): void;
  resized(): void;
  scroll(by: { dx: number; dy: number }): void;
  scrollToElement(element: DiagramElement, padding?: number): void;
  viewbox(box?: Box): Box & { inner: Box; outer: Box; scale: number };
  zoom(scale?: number, centre?: Point | 'auto'): number;
}

export interface OverlayPosition {
  top?: number;
  right?: number;
  bottom?: number;
  left?: number;
}

export interface Services {
  bpmnjs: Modeler;
  moddle: Moddle;
  eventBus: EventBus;
  canvas: Canvas;
  elementRegistry: {
    get(id: string): DiagramElement | undefined;
    getAll(): DiagramElement[];
    getGraphics(element: DiagramElement): SVGElement;
    filter(test: (element: DiagramElement) => boolean): DiagramElement[];
  };
  selection: { get(): DiagramElement[]; select(elements: DiagramElement | DiagramElement[] | null): void };
  overlays: {
    add(element: DiagramElement, type: string, overlay: { html: HTMLElement; position: OverlayPosition }): string;
    remove(filter: string | { type: string }): void;
  };
  /** Like `moddle.create`, but gives an id to what needs one. */
  bpmnFactory: { create(type: string, properties?: object): ModdleElement };
  modeling: {
    updateProperties(element: DiagramElement, properties: object): void;
    updateModdleProperties(element: DiagramElement, target: ModdleElement, properties: object): void;
    updateLabel(element: DiagramElement, label: string): void;
    removeElements(elements: DiagramElement[]): void;
  };
  bpmnReplace: { replaceElement(element: DiagramElement, target: object): DiagramElement };
  commandStack: {
    execute(command: string, context: object): void;
    register(command: string, handler: object): void;
    canUndo(): boolean;
    canRedo(): boolean;
    undo(): void;
    redo(): void;
  };
  directEditing: { isActive(): boolean; complete(): void; cancel(): void };
  editorActions: { trigger(action: string, options?: object): unknown };
  minimap: { toggle(isOpen: boolean): void };
  /** Runs several changes as one step of undo. */
  batch: (change: () => void) => void;
}

/** The editor, or a viewer, which lacks the services that change a diagram. */
export type Modeler = Omit<BaseViewer, 'get' | 'getDefinitions'> & {
  get<Name extends keyof Services>(name: Name): Services[Name];
  getDefinitions(): ModdleElement;
};
