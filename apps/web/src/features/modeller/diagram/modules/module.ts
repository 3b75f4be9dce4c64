import type { DiagramElement, ModdleElement, Point, Services } from '../model/types.ts';

/** What only our additions to bpmn-js use of it. */
export interface Internals extends Services {
  rules: { allowed(action: string, context: object): unknown };
  elementFactory: { create(kind: 'shape', attributes: object): DiagramElement };
  moddleCopy: { copyElement(source: ModdleElement, target: ModdleElement): ModdleElement };
  modeling: Services['modeling'] & {
    connect(source: DiagramElement, target: DiagramElement): DiagramElement;
    createElements(shape: DiagramElement, at: Point, host: DiagramElement, hints: object): DiagramElement[];
  };
  keyboard: { addListener(listener: (event: { keyEvent: KeyboardEvent }) => boolean | undefined): void };
  popupMenu: {
    registerProvider(menu: string, priority: number, provider: object): void;
    open(target: object, menu: string, position: Point, options: object): void;
  };
}

export type Get = <Name extends keyof Internals>(name: Name) => Internals[Name];

/** A bpmn-js module that runs `start` once. */
export const moduleOf = (start: (get: Get) => void): Record<string, unknown> => ({
  __init__: [['injector', (injector: { get: Get }) => start((name) => injector.get(name))]],
});

export interface MenuEntry {
  label: string;
  action: (() => void) | Record<string, (event: Event) => void>;
}

export type MenuEntries = Record<string, MenuEntry>;
