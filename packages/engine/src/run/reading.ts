import type { FlowNode, Process } from '@millrace/bpmn';
import type { Activation } from '../state/activation.ts';
import { activationOf, type InstanceState } from '../state/instance.ts';
import { must } from '../state/records.ts';

/** An instance with its diagram: enough to answer questions, but not to change anything. */
export class Reading {
  readonly process: Process;
  readonly state: InstanceState;

  constructor(process: Process, state: InstanceState) {
    this.process = process;
    this.state = state;
  }

  node(elementId: string): FlowNode {
    return must(this.process.nodes.get(elementId), `element "${elementId}" in the diagram`);
  }

  activation(id: number | undefined): Activation {
    return activationOf(this.state, id);
  }
}
