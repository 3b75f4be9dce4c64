import { Store } from '../../../shared/store.ts';
import type { DiagramElement, Modeler } from '../diagram/model/types.ts';
import { isUnseen, updateQuietly } from './quiet-update.ts';
import type { Field } from './settings/items.ts';
import type { Editor } from './settings/place.ts';

/** From a field's first change until it is left. */
interface Visit {
  owner: object;
  /** As it was before the first change. */
  field: Field;
  isOnStack: boolean;
}

/**
 * Puts the panel's changes on the command stack. Each text that is typed
 * replaces the one before it: a visit to a field is one step of undo, and what was typed on the way to a value,
 * such as another message's name, leaves no trace.
 */
export class Edits {
  readonly revision = new Store(0);
  private visit?: Visit;

  constructor(private readonly modeler: Pick<Modeler, 'get'>) {}

  /** Follows the command stack until the result is called. */
  follow = (): (() => void) => {
    const changed = (): void => {
      this.visit = undefined;
      this.revision.set(this.revision.get() + 1);
    };
    const eventBus = this.modeler.get('eventBus');
    eventBus.on(['commandStack.changed', 'diagram.clear'], changed);
    return () => eventBus.off(['commandStack.changed', 'diagram.clear'], changed);
  };

  /** One step of undo. */
  run(shown: DiagramElement, change: (editor: Editor) => void): void {
    this.modeler.get('batch')(() => change(this.editorFor(shown)));
  }

  type(owner: object, shown: DiagramElement, current: Field, value: string): void {
    const { field, isOnStack } = this.visit?.owner === owner ? this.visit : { field: current, isOnStack: false };
    if (isOnStack) this.modeler.get('commandStack').undo();
    const isChange = value !== field.value && field.refusal?.(value) === undefined;
    if (isChange) this.run(shown, (editor) => field.write(editor, value));
    this.visit = { owner, field, isOnStack: isChange };
  }

  leave(): void {
    this.visit = undefined;
  }

  private editorFor(shown: DiagramElement): Editor {
    const modeling = this.modeler.get('modeling');
    return {
      create: (type, $parent, properties) =>
        Object.assign(this.modeler.get('bpmnFactory').create(type, properties), { $parent }),
      set: (target, properties) => {
        if (isUnseen(target, properties)) return updateQuietly(this.modeler.get('commandStack'), target, properties);
        const registered = this.modeler.get('elementRegistry').get(target.id ?? '');
        const drawn = registered?.businessObject === target ? registered : undefined;
        // Only this command files a shape under its new id, and redraws the flows that a default concerns.
        if (drawn && ('id' in properties || 'default' in properties)) modeling.updateProperties(drawn, properties);
        else modeling.updateModdleProperties(drawn ?? shown, target, properties);
      },
    };
  }
}
