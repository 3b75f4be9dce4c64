import type { FlowNode, Process, SequenceFlow } from '@millrace/bpmn';
import { Rejected } from '../commands/rejection.ts';
import { upstreamOf } from '../elements/inclusive-gateway.ts';
import { abridge } from '../run/incidents.ts';

/** What an operator changes in the proposal, by old id. Null says that an element has no counterpart. */
export type Overrides = Record<string, string | null>;

/** From the ids of one version's elements and flows to those of another's. Several may lead to one. */
export type Mapping = ReadonlyMap<string, string>;

export const plainName = ({ name }: { name?: string }): string | undefined =>
  name?.replaceAll(/\s+/g, ' ').trim() || undefined;

function grouped(nodes: FlowNode[], keyOf: (node: FlowNode) => string): Map<string, FlowNode[]> {
  const groups = new Map<string, FlowNode[]>();
  for (const node of nodes) groups.set(keyOf(node), [...(groups.get(keyOf(node)) ?? []), node]);
  return groups;
}

/** A name that several elements share says nothing, unless what they are in, or attached to, tells them apart. */
function matchByName(from: Process, to: Process, mapping: Map<string, string>, overrides: Overrides): void {
  const taken = new Set(mapping.values());
  const olds = [...from.nodes.values()].filter(
    (node) => plainName(node) && !mapping.has(node.id) && !Object.hasOwn(overrides, node.id),
  );
  const news = [...to.nodes.values()].filter((node) => plainName(node) && !taken.has(node.id));
  const nameOf = (node: FlowNode): string => `${node.kind} ${plainName(node)}`;
  const holderOf = (node: FlowNode): string => ('attachedToId' in node ? node.attachedToId : node.parentId) ?? '';
  const candidates = grouped(news, nameOf);
  const namesakes = [...grouped(olds, nameOf)].map(([name, group]) => ({ group, others: candidates.get(name) ?? [] }));
  const pair = ([old, ...moreOld]: FlowNode[], [other, ...moreNew]: FlowNode[] = []): void => {
    if (old && other && moreOld.length + moreNew.length === 0) mapping.set(old.id, other.id);
  };
  for (const { group, others } of namesakes) pair(group, others);
  for (const { group, others } of namesakes) {
    const byHolder = grouped(others, holderOf);
    for (const [holder, held] of grouped(group, holderOf)) pair(held, byHolder.get(mapping.get(holder) ?? ''));
  }
}

/**
 * A token on a flow has left its source, so it belongs on the flow by which that branch now reaches the same target,
 * even if steps were put in between. The flow's own id says little: an editor leaves it on the first half.
 */
function counterpartOf(flow: SequenceFlow, to: Process, mapping: Mapping, free: SequenceFlow[]): string | undefined {
  const source = mapping.get(flow.sourceId);
  const onBranch = free.filter((other) => source !== undefined && upstreamOf(to, other).has(source));
  return (onBranch.length === 1 ? onBranch[0] : free.find(({ id }) => id === flow.id))?.id;
}

function matchFlows(from: Process, to: Process, mapping: Map<string, string>, overrides: Overrides): void {
  for (const node of from.nodes.values()) {
    const incoming = to.nodes.get(mapping.get(node.id) ?? '')?.incoming ?? [];
    const left = (): SequenceFlow[] =>
      node.incoming.filter(({ id }) => !mapping.has(id) && !Object.hasOwn(overrides, id));
    const free = (): SequenceFlow[] =>
      incoming.filter(({ id }) => !node.incoming.some((flow) => mapping.get(flow.id) === id));
    const match = (pick: (flow: SequenceFlow) => string | undefined): void => {
      for (const flow of left()) {
        const id = pick(flow);
        if (id !== undefined) mapping.set(flow.id, id);
      }
    };
    match((flow) => {
      const direct = free().filter(({ sourceId }) => sourceId === mapping.get(flow.sourceId));
      return (direct.find(({ id }) => id === flow.id) ?? direct[0])?.id;
    });
    match((flow) => counterpartOf(flow, to, mapping, free()));
    match(() => (left().length === 1 && free().length === 1 ? free()[0]?.id : undefined));
  }
}

function check(from: Process, to: Process, overrides: Overrides): void {
  const refuse = (why: string): never => {
    throw new Rejected('invalid', 'INVALID_MAPPING', `${why} The mapping goes from old element ids to new ones.`);
  };
  const sortOf = (process: Process, id: string): string | undefined => {
    if (id === process.id) return 'the process';
    if (process.nodes.has(id)) return 'an element';
    return process.flows.has(id) ? 'a flow' : undefined;
  };
  for (const [old, other] of Object.entries(overrides)) {
    const sort = sortOf(from, old) ?? refuse(`The version that it runs on has no element "${abridge(old, 200)}".`);
    if (other === null && old === from.id) refuse('The process itself cannot be left out.');
    if (other === null) continue;
    const newSort =
      sortOf(to, other) ?? refuse(`The version that it moves to has no element "${abridge(other, 200)}".`);
    if (sort !== newSort) refuse(`"${old}" is ${sort}, but "${other}" is ${newSort}.`);
  }
}

function build(from: Process, to: Process, overrides: Overrides): Mapping {
  check(from, to, overrides);
  const mapping = new Map<string, string>();
  for (const id of from.nodes.keys()) if (to.nodes.has(id) && !Object.hasOwn(overrides, id)) mapping.set(id, id);
  for (const [old, other] of Object.entries(overrides)) if (other !== null) mapping.set(old, other);
  matchByName(from, to, mapping, overrides);
  matchFlows(from, to, mapping, overrides);
  return mapping;
}

const proposals = new WeakMap<Process, { to: WeakRef<Process>; mapping: Mapping }>();

/** The mapping that nobody has edited. It is kept apart, since it is asked for in turn with an edited one. */
export function proposalBetween(from: Process, to: Process): Mapping {
  const known = proposals.get(from);
  if (known?.to.deref() === to) return known.mapping;
  const mapping = build(from, to, {});
  proposals.set(from, { to: new WeakRef(to), mapping });
  return mapping;
}

/** A bulk operation asks for the same mapping for each of its instances. */
const latest = new WeakMap<Process, { to: WeakRef<Process>; overrides: string; mapping: Mapping }>();

/** `overrides` on top of the proposal: the same id, or else the same name and kind. It throws `Rejected`. */
export function mappingBetween(from: Process, to: Process, overrides: Overrides = {}): Mapping {
  const [known, text] = [latest.get(from), JSON.stringify(overrides)];
  if (known?.to.deref() === to && known.overrides === text) return known.mapping;
  const mapping = build(from, to, overrides);
  latest.set(from, { to: new WeakRef(to), overrides: text, mapping });
  return mapping;
}
