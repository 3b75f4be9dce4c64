import type { Trigger } from '../model/events.ts';
import type { FlowNode } from '../model/nodes.ts';
import { quote } from '../quote.ts';
import type { Draft } from '../read/draft.ts';
import { MAX_TEXT_LENGTH } from '../read/expressions.ts';
import { eachNode, type Rule, triggersOf, watchersOf } from './rule.ts';

/** Of several events that wait side by side for one error, escalation or message, only one gets it. */
export const ambiguousCatches: Rule = eachNode((node, _, draft) => {
  const { boundary, inside } = watchersOf(node);
  checkRivals(draft, boundary);
  checkRivals(draft, inside);
  if (node.kind === 'process') checkRivals(draft, node.startEvents);
  if (node.kind === 'eventBasedGateway') {
    checkRivals(
      draft,
      node.outgoing.flatMap(({ targetId }) => draft.find(targetId) ?? []),
    );
  }
});

function checkRivals(draft: Draft, events: FlowNode[]): void {
  const firsts = new Map<string, FlowNode>();
  for (const event of new Set(events)) {
    for (const trigger of triggersOf(event)) {
      const key = keyOf(trigger);
      if (key === undefined) continue;
      const first = firsts.get(key) ?? event;
      firsts.set(key, first);
      if (first === event) continue;
      const cause = `catches the same ${trigger.kind} as ${quote(first.id)}, and only one of them gets it.`;
      draft.sourceOf(event).report('AMBIGUOUS_CATCH', `${cause} Keep one, and branch at a gateway after it.`);
    }
  }
}

function keyOf(trigger: Trigger): string | undefined {
  if (trigger.kind === 'error' || trigger.kind === 'escalation') return JSON.stringify([trigger.kind, trigger.code]);
  if (trigger.kind !== 'message' || typeof trigger.name !== 'string') return undefined;
  const { name, correlationKey = '' } = trigger;
  const key = typeof correlationKey === 'string' ? correlationKey : `=${correlationKey.source}`;
  return JSON.stringify(['message', name, key.slice(0, MAX_TEXT_LENGTH)]);
}
