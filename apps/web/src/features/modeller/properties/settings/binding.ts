import { choice } from './choices.ts';
import { attribute, present, TEXT, type Field } from './items.ts';
import { setText, textOf, type Editor, type Place } from './place.ts';

type Bound = 'calledElement' | 'calledDecision' | 'formDefinition';

export function clearBinding(editor: Editor, place: Place): void {
  for (const name of ['versionTag', 'bindingType']) setText(editor, place, name, '');
}

/** Which version of a process, decision or form is used. */
export function bindingFields(place: Place, element: Bound): Field[] {
  const type = attribute(
    place,
    `${element}.bindingType`,
    choice('binding.latest', 'binding.deployment', 'binding.versionTag'),
  );
  const write: Field['write'] = (editor, value) => {
    type.write(editor, value);
    if (value !== 'versionTag') setText(editor, place, 'versionTag', '');
  };
  const hasTag = type.value === 'versionTag' || textOf(place.find(), 'versionTag') !== '';
  return present([{ ...type, write }, hasTag && attribute(place, `${element}.versionTag`, TEXT)]);
}
