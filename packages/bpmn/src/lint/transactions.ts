import { type CatchEvent, type FlowNode, isActivity } from '../model/nodes.ts';
import type { Draft } from '../read/draft.ts';
import { catches, isEventSubProcess, isTransaction, type Rule } from './rule.ts';

export const transactions: Rule = (draft) => {
  const cancellable = new Set([...draft.nodes].filter((node) => cancelEventsOf(node).length > 0));
  for (const host of cancellable) checkBoundary(host, draft);

  for (const node of draft.nodes) {
    const report = (predicate: string): void => draft.sourceOf(node).report('INVALID_CANCEL', predicate);
    if (node.kind === 'startEvent' && isEventSubProcess(draft.parentOf(node)) && catches(node, 'cancel')) {
      report('catches a cancellation, which only a boundary event can. Attach it to the transaction.');
    }
    if (node.kind !== 'endEvent' || node.results.at(-1)?.kind !== 'cancel') continue;

    let scope = draft.parentOf(node);
    while (scope && !isTransaction(scope) && !undoesWork(scope)) scope = draft.parentOf(scope);
    if (!scope) {
      report('cancels, but lies outside any transaction. Move it into one, or use an error end event.');
    } else if (!isTransaction(scope)) {
      report('cancels from inside a compensation handler, where work is already being undone. Use a none end event.');
    } else if (!cancellable.has(scope)) {
      const { label } = draft.sourceOf(scope);
      report(`cancels ${label}, which has no cancel boundary event. Attach one, to say what follows.`);
    }
  }
};

function cancelEventsOf(node: FlowNode): CatchEvent[] {
  return isActivity(node) ? node.boundaryEvents.filter((event) => catches(event, 'cancel')) : [];
}

function undoesWork(scope: FlowNode): boolean {
  if (isActivity(scope) && scope.isForCompensation) return true;
  return scope.kind === 'subProcess' && scope.startEvents.slice(0, 1).some((start) => catches(start, 'compensation'));
}

function checkBoundary(host: FlowNode, draft: Draft): void {
  const { label } = draft.sourceOf(host);
  for (const [index, event] of cancelEventsOf(host).entries()) {
    const report = (predicate: string): void => draft.sourceOf(event).report('INVALID_CANCEL', predicate);
    if (!isTransaction(host)) {
      report(`is a cancel event on ${label}, which is no transaction. Make that a transaction, or catch an error.`);
    } else if (index > 0) {
      report(`is a second cancel event on ${label}. Keep one, and branch at a gateway after it.`);
    }
  }
}
