import type { XmlElement } from '@millrace/xml';
import type { TimerForm, Trigger } from '../../model/events.ts';
import { nothing, toDynamic } from '../expressions.ts';
import type { Source } from '../source.ts';

const FORMS: [name: string, form: TimerForm][] = [
  ['timeDate', 'date'],
  ['timeDuration', 'duration'],
  ['timeCycle', 'cycle'],
];

export function readTimer(source: Source, definition: XmlElement): Trigger {
  // Some tools write all three elements and fill in one.
  const [time, another] = FORMS.flatMap(([name, form]) => {
    const at = source.child(name, definition);
    return at?.text.trim() ? [{ at, form }] : [];
  });
  if (!time) {
    const mend = 'Set a timeDuration such as PT1H, a timeDate or a timeCycle.';
    source.report('INVALID_TIMER', `has a timer with no time. ${mend}`, definition);
    return { kind: 'timer', form: 'duration', value: nothing() };
  }
  const { at, form } = time;
  if (another) {
    source.report('CONFLICTING_SETTINGS', `has both a ${at.name} and a ${another.at.name}. Keep one.`, another.at);
  }
  return { kind: 'timer', form, value: toDynamic(source, at, at.name, at.text.trim()) };
}
