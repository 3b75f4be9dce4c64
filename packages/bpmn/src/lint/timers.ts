import type { TimerForm } from '../model/events.ts';
import { quote } from '../quote.ts';
import type { Source } from '../read/source.ts';
import { scheduleTimer } from '../time/schedule.ts';
import { TimeError } from '../time/time-error.ts';
import { eachNode, isProcessStart, type Rule, triggersOf } from './rule.ts';

/** Lint reads no clock, so that a file always gets the same answer. */
export const LINT_TIME = 0;

export const timers: Rule = eachNode((node, source, draft) => {
  const firesOnce = 'interrupting' in node && node.interrupting && !isProcessStart(node, draft);
  for (const trigger of triggersOf(node)) {
    if (trigger.kind !== 'timer') continue;
    if (typeof trigger.value === 'string') checkTimer(source, trigger.form, trigger.value);
    if (trigger.form === 'cycle' && firesOnce) {
      const mend = 'To repeat it, use a non-interrupting boundary event or event sub-process.';
      source.report('CYCLE_FIRES_ONCE', `has a cycle, but its first firing ends the wait. ${mend}`);
    }
  }
});

export function checkTimer(source: Source, form: TimerForm, value: string): void {
  try {
    if (scheduleTimer(form, value, LINT_TIME)) return;
    source.report('TIMER_NEVER_FIRES', `has the cycle ${quote(value)}, which never fires. Correct it, or remove it.`);
  } catch (error) {
    if (!(error instanceof TimeError)) throw error;
    source.report('INVALID_TIMER', `has a wrong timer: ${error.message}`);
  }
}
