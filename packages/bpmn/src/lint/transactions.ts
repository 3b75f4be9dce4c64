import { type CatchEvent, type FlowNode, isActivity, isContainer } from '../model/nodes.ts';
import type { Draft } from '../read/draft.ts';
import { catches, eachNode, isEventSubProcess, isTransaction, type Rule } from './rule.ts';

export const transactions: Rule = eachNode((node, source, draft) => {
  const cancelEvents = isActivity(node) ? node.boundaryEvents.filter((event) => catches(event, 'cancel')) : [];
  checkBoundary(node, cancelEvents, draft);

  for (const child of isContainer(node) ? node.children : []) {
    const report = (predicate: string): void => draft.sourceOf(child).report('INVALID_CANCEL', predicate);
    if (child.kind === 'startEvent' && isEventSubProcess(node) && catches(child, 'cancel')) {
      report('catches a cancellation, which only a boundary event can. Attach it to the transaction.');
    }
    if (child.kind !== 'endEvent' || child.results.at(-1)?.kind !== 'cancel') continue;
    if (!isTransaction(node)) {
      report('cancels, but does not lie directly in a transaction. Move it into one, or use an error end event.');
    } else if (cancelEvents.length === 0) {
      report(`cancels ${source.label}, which has no cancel boundary event. Attach one, to say what follows.`);
    }
  }
});

function checkBoundary(host: FlowNode, cancelEvents: CatchEvent[], draft: Draft): void {
  for (const [index, event] of cancelEvents.entries()) {
    const { label } = draft.sourceOf(host);
    const report = (predicate: string): void => draft.sourceOf(event).report('INVALID_CANCEL', predicate);
    if (!isTransaction(host)) {
      report(`is a cancel event on ${label}, which is no transaction. Make that a transaction, or catch an error.`);
    } else if (index > 0) {
      report(`is a second cancel event on ${label}. Keep one, and branch at a gateway after it.`);
    }
  }
}
