import { is, partOf } from '../../diagram/model/elements.ts';
import type { ModdleElement } from '../../diagram/model/types.ts';
import { oneOf } from './choices.ts';
import { field, present, section, type Field, type Section } from './items.ts';
import { at, expression, textOf } from './place.ts';

const FORMS = { duration: 'timeDuration', date: 'timeDate', cycle: 'timeCycle' } as const;
type Form = keyof typeof FORMS;
const ALL = Object.keys(FORMS) as Form[];

export function timerSection(event: ModdleElement, definition: ModdleElement): Section {
  const startsProcess = is(event, 'bpmn:StartEvent') && is(event.$parent, 'bpmn:Process');
  const canRepeat = startsProcess || event.cancelActivity === false || event.isInterrupting === false;
  const bodyOf = (form: Form): string => textOf(partOf(definition, FORMS[form]), 'body');
  // Some tools write all three and fill in one. An empty one remembers the choice until there is a time.
  const form =
    ALL.find((each) => bodyOf(each).trim() !== '') ??
    ALL.find((each) => definition[FORMS[each]]) ??
    (startsProcess ? 'cycle' : 'duration');

  const writeAs = (chosen: string): Field['write'] => {
    return (editor, body) => {
      for (const each of ALL) {
        const place = expression(at(definition), FORMS[each]);
        if (each === chosen) editor.set(place.ensure(editor), { body: body || undefined });
        else place.remove(editor);
      }
    };
  };
  const forms = oneOf(
    ...present(['timer.duration', 'timer.date', (canRepeat || form === 'cycle') && 'timer.cycle'] as const),
  );
  return section(
    'timer',
    field('timer.form', forms, form, (editor, chosen) => writeAs(chosen)(editor, '')),
    { ...field(FORMS[form], { kind: form }, bodyOf(form), writeAs(form)), orFormula: true },
  );
}
