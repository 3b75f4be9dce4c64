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
const mayRead = ({ source }: Expression, names: Set<string>): boolean =>
  [...names].some((name) => source.includes(/^\w*/.exec(name)?.[0] ?? ''));

function test(run: Run, wait: ConditionWait, changed: Run['changed']): void {
  // An earlier condition may have interrupted this one's element.
  if (!run.state.waits[wait.serial]) return;
  const host = run.activation(wait.activation);
  const node = run.node(wait.elementId);
  if (!isCatcher(node)) return;
  const trigger = node.triggers[wait.index];
  if (trigger?.kind !== 'conditional' || (changed !== 'all' && !mayRead(trigger.condition, changed))) return;
  if (waitsOf(run.state, host).some((other) => other.kind === 'incident' && other.retry.stage === 'conditions')) return;

  // Null, as from a variable that is not there yet, simply means "not yet".
  const holds = guarded(run, host, { stage: 'conditions' }, () => {
    return new Evaluator(run, host).value(trigger.condition, `the condition of "${node.id}"`) === true;
  });
  if (holds === undefined || holds === wait.holds) return;
  run.emit({ type: 'ConditionChanged', ...about(wait), holds, ...(!repeats(node) && { final: true }) });
  if (holds) fire(run, wait, {});
}

/** Tests conditions that have just been armed, and fires those that already hold. */
export function testOnArrival(run: Run, waits: Wait[]): void {
  for (const wait of waits) if (wait.kind === 'condition') test(run, wait, 'all');
}

/** Fires the conditional events whose condition has turned true, and says whether anything was recorded. */
export function testConditions(run: Run): boolean {
  const { changed, state } = run;
  if (changed !== 'all' && changed.size === 0) return false;
  run.changed = new Set();
  if (!hasConditionalEvent(run.process)) return false;
  const before = state.events;
  for (const wait of openWaits(state, 'condition')) test(run, wait, changed);
  return state.events > before;
}
