import type { Trigger } from '../model/events.ts';
import { catches, eachNode, isEventSubProcess, type Rule } from './rule.ts';

/** These are thrown from inside an activity, so only its border or an event sub-process can catch them. */
const THROWN: Trigger['kind'][] = ['error', 'escalation', 'compensation', 'cancel'];

export const catchEvents: Rule = eachNode((node, source, draft) => {
  if (!('needsAll' in node)) return;
  const thrown = node.triggers.find(({ kind }) => THROWN.includes(kind))?.kind;
  const alone = node.triggers.find(({ kind }) => kind === 'compensation' || kind === 'cancel')?.kind;
  const report = (predicate: string): void => source.report('INVALID_EVENT', predicate);

  if (thrown && node.kind === 'catchEvent') {
    report(`cannot wait for its ${thrown} trigger within a flow. Attach it to the activity that throws it.`);
  } else if (alone && node.triggers.length > 1) {
    report(`mixes its ${alone} trigger with others. Give that trigger an event of its own.`);
  } else if (thrown && node.needsAll) {
    report(`is a parallel multiple event, but its ${thrown} trigger cannot wait for the others. Draw separate events.`);
  } else if (!node.interrupting && (catches(node, 'error') || alone === 'cancel')) {
    report('is non-interrupting, but an error or a cancellation always interrupts. Make it interrupting, or escalate.');
  }
  if (node.kind === 'boundaryEvent' && isEventSubProcess(draft.find(node.attachedToId))) {
    const mend = 'Attach it to a sub-process inside, or to the one around it.';
    source.report('INVALID_BOUNDARY_EVENT', `is attached to an event sub-process, which takes none. ${mend}`);
  }
});
