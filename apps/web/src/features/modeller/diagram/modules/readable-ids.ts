import { allIn, is } from '../model/elements.ts';
import { idFor } from '../model/names.ts';
import type { DiagramElement } from '../model/types.ts';
import { moduleOf } from './module.ts';

const GENERATED = /^(?:Activity|Event|Gateway)_[\da-z]{7}$/;

/**
 * The id of a new element follows its name, until the element has a name and is left. From then on, scenarios, comments
 * and running instances may know it by its id. `isMentioned` says whether another file does already.
 */
export const readableIdsModule = (isMentioned: (id: string) => boolean): Record<string, unknown> =>
  moduleOf((get) => {
    const [eventBus, moddle] = [get('eventBus'), get('moddle')];
    const following = new Set<string>();
    /** An element that is cut and pasted keeps the id that it has in the file. */
    let inFile: object = {};
    eventBus.on('import.parse.complete', (event: { elementsById: object }) => void (inFile = event.elementsById));

    const isMentionedHere = (id: string): boolean =>
      allIn(get('bpmnjs').getDefinitions()).some((each) =>
        ['distinctFrom', 'activeElementsCollection'].some((name) => String((each[name] as string) ?? '').includes(id)),
      );

    const follow = (element: DiagramElement): void => {
      const { id = '', name = '' } = element.businessObject;
      if (!following.has(id) || element.labelTarget || !element.parent) return;
      const next = idFor(name, (each) => each !== id && Boolean(moddle.ids.assigned(each)));
      if (!next || next === id || (GENERATED.test(id) && isMentioned(id)) || isMentionedHere(id)) return;
      following.add(next);
      get('modeling').updateProperties(element, { id: next });
    };

    const settle = (elements: DiagramElement[]): void => {
      for (const { businessObject } of elements) if (businessObject.name) following.delete(businessObject.id ?? '');
    };

    eventBus.on('commandStack.shape.create.postExecuted', ({ context }: { context: { shape: DiagramElement } }) => {
      const { id, businessObject } = context.shape;
      if (is(businessObject, 'bpmn:FlowNode') && GENERATED.test(id) && !(id in inFile)) following.add(id);
    });
    // A pasted element comes with a name.
    eventBus.on(
      'commandStack.elements.create.postExecuted',
      100,
      ({ context }: { context: { elements: DiagramElement[] } }) => {
        for (const element of context.elements) follow(element);
        settle(context.elements.filter(({ parent }) => parent && context.elements.includes(parent)));
      },
    );
    type Updated = { context: { element: DiagramElement; properties?: object } };
    eventBus.on(
      ['updateLabel', 'updateProperties', 'updateModdleProperties'].map(
        (name) => `commandStack.element.${name}.postExecuted`,
      ),
      ({ context: { element, properties } }: Updated) => {
        if (!properties || 'name' in properties) follow(element.labelTarget ?? element);
      },
    );
    // After the name that is being typed has been taken.
    eventBus.on('selection.changed', 100, (event: Record<'oldSelection' | 'newSelection', DiagramElement[]>) => {
      settle(event.oldSelection.filter((element) => !event.newSelection.includes(element)));
    });
    eventBus.on('editor.settleIds', () => {
      for (const { businessObject } of get('selection').get()) following.delete(businessObject.id ?? '');
    });
    eventBus.on('diagram.clear', () => following.clear());
  });
