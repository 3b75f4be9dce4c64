import { type FlowNode, isActivity } from '../model/nodes.ts';
import { quote } from '../quote.ts';
import { linkOf } from '../read/events/link.ts';
import type { Source } from '../read/source.ts';
import { catches, eachNode, isEventSubProcess, type Rule } from './rule.ts';

/** Some elements take no incoming flow, and some no outgoing one. */
export const flowEnds: Rule = eachNode((node, source) => {
  const [incoming] = node.incoming;
  const [outgoing] = node.outgoing;
  const entry = incoming && whyNoIncoming(node, source);
  const exit = outgoing && whyNoOutgoing(node);
  if (entry) source.report('INVALID_FLOW', `has the incoming flow ${quote(incoming.id)}, but ${entry}`);
  if (exit) source.report('INVALID_FLOW', `has the outgoing flow ${quote(outgoing.id)}, but ${exit}`);
});

function whyNoIncoming(node: FlowNode, source: Source): string | undefined {
  if (node.kind === 'startEvent') return 'a path begins there. Lead the flow to the element after it.';
  if (node.kind === 'boundaryEvent') return 'only its event starts it. Lead the flow to an activity.';
  if (node.kind === 'catchEvent' && linkOf(source)) return 'only its link leads there. Lead the flow past it.';
  return whyNoFlows(node);
}

function whyNoOutgoing(node: FlowNode): string | undefined {
  if (node.kind === 'endEvent') return 'a path ends there. Remove the flow, or use an intermediate event.';
  if (node.kind === 'throwEvent' && node.results.at(-1)?.kind === 'link') {
    return 'the path goes on at its link catch event. Start the flow there.';
  }
  if (node.kind === 'boundaryEvent' && catches(node, 'compensation')) {
    return 'it only points to a compensation handler. Replace the flow with an association.';
  }
  return whyNoFlows(node);
}

function whyNoFlows(node: FlowNode): string | undefined {
  if (isEventSubProcess(node)) return 'an event sub-process runs only when its event occurs. Remove the flow.';
  if (isActivity(node) && node.isForCompensation) {
    return 'a compensation handler runs only to undo work. Remove the flow; for several steps, use a sub-process.';
  }
  return undefined;
}
