import { applies } from '../model/applies.ts';
import { allIn, extensionOf, extensionsOf, is, partOf } from '../model/elements.ts';
import type { DiagramElement } from '../model/types.ts';
import { moduleOf } from './module.ts';

/** A new element has what it needs in order to run, and one that changes its type loses what no longer applies. */
export const defaultsModule = moduleOf((get) => {
  const [eventBus, modeling, moddle] = [get('eventBus'), get('modeling'), get('moddle')];

  // Before bpmn-js puts the diagram's own process into the first pool.
  eventBus.on('commandStack.shape.create.preExecute', 3000, ({ context }: { context: { shape: DiagramElement } }) => {
    const node = context.shape.businessObject;
    const process = partOf(node, 'processRef');
    if (process) process.isExecutable ??= true;

    const extensions = partOf(node, 'extensionElements') ?? moddle.create('bpmn:ExtensionElements');
    // Without it, Camunda's tools take a user task for a job.
    if (!is(node, 'bpmn:UserTask') || extensionOf(node, 'zeebe:UserTask')) return;
    const marker = Object.assign(moddle.create('zeebe:UserTask'), { $parent: extensions });
    extensions.set('values', [marker, ...extensionsOf(node)]);
    node.set('extensionElements', Object.assign(extensions, { $parent: node }));
  });

  type Replaced = { context: { oldShape: DiagramElement; newShape: DiagramElement } };
  eventBus.on('commandStack.shape.replace.postExecuted', ({ context: { oldShape, newShape } }: Replaced) => {
    const node = newShape.businessObject;
    const [holder, all] = [partOf(node, 'extensionElements'), extensionsOf(node)];
    const values = all.filter((extension) => applies(extension, node));
    if (holder && values.length === 0)
      modeling.updateModdleProperties(newShape, node, { extensionElements: undefined });
    else if (holder && values.length < all.length) modeling.updateModdleProperties(newShape, holder, { values });

    for (const each of allIn(get('bpmnjs').getDefinitions())) {
      if (each.activityRef === oldShape.businessObject)
        modeling.updateModdleProperties(newShape, each, { activityRef: node });
    }
  });
});
