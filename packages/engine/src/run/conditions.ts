import type { Expression } from '@millrace/feel';
import { openWaits, waitsOf } from '../state/instance.ts';
import type { ConditionWait, Wait } from '../state/waits.ts';
import { isCatcher, repeats } from './arming.ts';
import { Evaluator } from './expressions.ts';
import { fire } from './firing.ts';
import { guarded } from './incidents.ts';
import { about, type Run } from './run.ts';
import { hasConditionalEvent } from './traits.ts';

/** An expression cannot read a variable whose name it does not spell. Only the spacing of a name may differ. */
export const mayRead = ({ source }: Expression, names: Set<string>): boolean =>
  [...names].some((name) => source.includes(/^\w*/.exec(name)?.[0] ?? ''));

/** Whether the condition holds now; nothing if it cannot have changed, or is at fault. */
function evaluate(run: Run, wait: ConditionWait, changed: Run['changed']): boolean | undefined {
  const host = run.activation(wait.activation);
  const node = run.node(wait.elementId);
  const trigger = isCatcher(node) ? node.triggers[wait.index] : undefined;
  if (trigger?.kind !== 'conditional' || (changed !== 'all' && !mayRead(trigger.condition, changed))) return undefined;
  const isParked = waitsOf(run.state, host).some(
    (other) => other.kind === 'incident' && other.retry.stage === 'conditions',
  );
  if (isParked) return undefined;

  // Null, as from a variable that is not there yet, simply means "not yet".
  return guarded(run, host, { stage: 'conditions' }, () => {
    return new Evaluator(run, host).value(trigger.condition, `the condition of "${node.id}"`) === true;
  });
}

/** All are evaluated before any fires, so that what one sets cannot hide a change from another. */
function test(run: Run, waits: ConditionWait[], changed: Run['changed']): void {
  for (const wait of waits.filter((one) => evaluate(run, one, changed) === !one.holds)) {
    const node = run.node(wait.elementId);
    // One that fired earlier may have interrupted this one's element.
    if (!run.state.waits[wait.serial] || !isCatcher(node)) continue;
    const holds = !wait.holds;
    run.emit({ type: 'ConditionChanged', ...about(wait), holds, ...(!repeats(node) && { final: true }) });
    if (holds) fire(run, wait, {});
  }
}

/** Tests conditions that have just been armed, and fires those that already hold. */
export function testOnArrival(run: Run, waits: Wait[]): void {
  test(
    run,
    waits.filter((wait) => wait.kind === 'condition'),
    'all',
  );
}

/** Fires the conditional events whose condition has turned true, and says whether anything was recorded. */
export function testConditions(run: Run): boolean {
  const { changed, state } = run;
  if (changed !== 'all' && changed.size === 0) return false;
  run.changed = new Set();
  if (!hasConditionalEvent(run.process)) return false;
  const before = state.events;
  test(run, openWaits(state, 'condition'), changed);
  return state.events > before;
}
