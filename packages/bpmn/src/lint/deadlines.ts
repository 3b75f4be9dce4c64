import type { Trigger } from '../model/events.ts';
import type { FlowNode } from '../model/nodes.ts';
import type { Draft } from '../read/draft.ts';
import { catches, type Rule, triggersOf, watchersOf } from './rule.ts';

const OPEN_ENDED: Trigger['kind'][] = ['message', 'signal', 'conditional'];

/** Warns of a wait for a person or an outside event that no timer on it, or around it, cuts short. */
export const deadlines: Rule = (draft) => {
  const timed = new Set([...draft.nodes].filter(hasDeadline));
  for (const node of draft.nodes) {
    const mend = mendOfOpenWait(node, draft);
    if (mend === undefined) continue;
    let scope: FlowNode | undefined = node;
    while (scope && !timed.has(scope)) scope = draft.parentOf(scope);
    if (!scope) draft.sourceOf(node).report('WAIT_WITHOUT_DEADLINE', `waits with no deadline. ${mend}`);
  }
};

/** A cycle that does not interrupt is a reminder, not a deadline. */
function hasDeadline(node: FlowNode): boolean {
  const { boundary, inside } = watchersOf(node);
  return [...boundary, ...inside].some(({ triggers, interrupting }) =>
    triggers.some((trigger) => trigger.kind === 'timer' && (interrupting || trigger.form !== 'cycle')),
  );
}

function mendOfOpenWait(node: FlowNode, draft: Draft): string | undefined {
  if (node.kind === 'eventBasedGateway') {
    const targets = new Set(node.outgoing.map(({ targetId }) => draft.find(targetId)));
    const hasTimer = [...targets].some((target) => target && catches(target, 'timer'));
    return hasTimer ? undefined : 'Add a timer catch event to the events after it.';
  }
  // Behind an event-based gateway, it is the gateway that waits.
  if (node.incoming.some(({ sourceId }) => draft.find(sourceId)?.kind === 'eventBasedGateway')) return undefined;
  if (node.kind === 'userTask' || node.kind === 'receiveTask') return 'Attach a timer boundary event to it.';
  if (node.kind !== 'catchEvent' || (catches(node, 'timer') && !node.needsAll)) return undefined;
  const isOpenEnded = triggersOf(node).some(({ kind }) => OPEN_ENDED.includes(kind));
  return isOpenEnded ? 'Put an event-based gateway before it, with a timer as the other path.' : undefined;
}
