import type { FlowNode } from '../model/nodes.ts';
import { eachNode, type Rule } from './rule.ts';

export const eventGateways: Rule = eachNode((node, source, draft) => {
  if (node.kind !== 'eventBasedGateway') return;
  if (node.outgoing.length === 0) {
    source.report('INVALID_EVENT_GATEWAY', 'has no events to wait for. Connect it to intermediate catch events.');
  }
  for (const flow of node.outgoing) {
    const target = draft.find(flow.targetId);
    const fault = target && faultOf(target);
    if (fault) source.report('INVALID_EVENT_GATEWAY', `leads to ${draft.sourceOf(target).label}, which ${fault}`);
  }
});

function faultOf(target: FlowNode): string | undefined {
  if ((target.kind !== 'catchEvent' && target.kind !== 'receiveTask') || target.triggers.length === 0) {
    return 'waits for no event. Put a message, timer, signal or conditional catch event first.';
  }
  if (target.incoming.length > 1) return 'has another incoming flow. Give the gateway an event of its own.';
  if (target.kind === 'receiveTask' && (target.boundaryEvents.length > 0 || target.loop)) {
    return 'has a boundary event or a loop. Remove that, and let the gateway wait for the other events.';
  }
  return undefined;
}
