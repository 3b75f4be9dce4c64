import type { FlowNode, Process } from '@millrace/bpmn';
import type { CommandOf } from '../commands/types.ts';
import { Reading } from '../run/reading.ts';
import type { DefinitionRef, InstanceState } from '../state/instance.ts';
import { must } from '../state/records.ts';
import { mappingBetween, plainName, type Mapping } from './mapping.ts';

/** Something about an instance that stops a migration, or that whoever migrates it should know. */
export type Finding = {
  code: string;
  /** In the version that it runs on, or else in the one that it moves to. */
  elementId?: string;
  message: string;
};

export const named = (element: { id: string; name?: string }): string => `"${plainName(element) ?? element.id}"`;

/** An instance on its old diagram, looked at beside the new one. It changes nothing. */
export class Move extends Reading {
  readonly to: Process;
  readonly definition: DefinitionRef;
  readonly mapping: Mapping;
  /** As in "version 2". */
  readonly there: string;
  readonly obstacles: Finding[] = [];
  readonly notes: Finding[] = [];
  /** For each new element that the instance has something at, the old element that this comes from. */
  readonly origins = new Map<string, string>();
  private readonly said = new Set<string>();

  constructor(from: Process, state: InstanceState, { process, definition, mapping }: CommandOf<'Migrate'>) {
    super(from, state);
    this.to = process;
    this.definition = definition;
    this.mapping = mappingBetween(from, process, mapping);
    this.there = `version ${definition.version}`;
  }

  counterpart(elementId: string | undefined): FlowNode | undefined {
    return this.to.nodes.get(this.mapping.get(elementId ?? '') ?? '');
  }

  /** Once it is known that nothing stops the instance. */
  target(elementId: string): FlowNode {
    return must(this.counterpart(elementId), `counterpart of "${elementId}"`);
  }

  /** The counterpart of an element that the instance cannot do without, which must lie in the same scope. */
  need(node: FlowNode, because: string): FlowNode | undefined {
    const other = this.counterpart(node.id);
    if (!other) {
      const mend = 'Map it to an element there, or let the instance go on first.';
      return this.refuse('NO_COUNTERPART', node, `${because}, and ${this.there} has no counterpart to it. ${mend}`);
    }
    if (other.parentId !== this.counterpart(node.parentId)?.id) {
      const place = other.parentId === this.to.id ? 'at the top level' : `inside ${named(this.holderOf(other))}`;
      const mend =
        'A step cannot move into or out of a sub-process: map the sub-process too, or let the instance go on first.';
      return this.refuse('OTHER_SCOPE', node, `${because}, and in ${this.there} that is ${place}. ${mend}`);
    }
    const origin = this.origins.get(other.id) ?? node.id;
    this.origins.set(other.id, origin);
    if (origin === node.id) return other;
    const both = `Both ${named(this.node(origin))} and ${named(node)} are in use, and are mapped to ${named(other)}.`;
    return this.refuse('MAPPED_TWICE', node, `${both} Give each a counterpart of its own.`);
  }

  refuse(code: string, element: { id: string } | undefined, message: string): undefined {
    this.add(this.obstacles, code, element, message);
  }

  note(code: string, element: { id: string }, message: string): void {
    this.add(this.notes, code, element, message);
  }

  private holderOf({ parentId = '' }: FlowNode): FlowNode {
    return must(this.to.nodes.get(parentId), 'scope around an element');
  }

  /** The iterations of a loop would all say the same. */
  private add(findings: Finding[], code: string, element: { id: string } | undefined, message: string): void {
    if (this.said.has(message)) return;
    this.said.add(message);
    findings.push({ code, ...(element && { elementId: element.id }), message });
  }
}
