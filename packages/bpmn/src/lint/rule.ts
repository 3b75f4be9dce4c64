import type { Trigger } from '../model/events.ts';
import type { CatchEvent, FlowNode } from '../model/nodes.ts';
import type { Draft } from '../read/draft.ts';
import type { Source } from '../read/source.ts';

/** Looks at a file's graphs or XML and reports through their sources. It changes nothing. */
export type Rule = (draft: Draft) => void;

/** Makes a rule that looks at one node at a time. */
export function eachNode(check: (node: FlowNode, source: Source, draft: Draft) => void): Rule {
  return (draft) => {
    for (const node of draft.nodes) check(node, draft.sourceOf(node), draft);
  };
}

export const triggersOf = (node: FlowNode): Trigger[] => ('triggers' in node ? node.triggers : []);

export const catches = (node: FlowNode, kind: Trigger['kind']): boolean =>
  triggersOf(node).some((trigger) => trigger.kind === kind);

export const isEventSubProcess = (node: FlowNode | undefined): boolean =>
  node?.kind === 'subProcess' && node.variant === 'event';

export const isTransaction = (node: FlowNode | undefined): boolean =>
  node?.kind === 'subProcess' && node.variant === 'transaction';

export const isProcessStart = (node: FlowNode, draft: Draft): boolean =>
  node.kind === 'startEvent' && draft.parentOf(node)?.kind === 'process';

/** The events that can cut into a node while it runs: those on its border, and those that start inside it. */
export function watchersOf(node: FlowNode): { boundary: CatchEvent[]; inside: CatchEvent[] } {
  return {
    boundary: 'boundaryEvents' in node ? node.boundaryEvents : [],
    inside: 'eventSubProcesses' in node ? node.eventSubProcesses.flatMap(({ startEvents }) => startEvents) : [],
  };
}
