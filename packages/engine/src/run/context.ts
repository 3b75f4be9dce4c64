import type { Binding } from '@millrace/bpmn';
import type { Decision } from '@millrace/dmn';
import type { Event } from '../events.ts';
import type { EngineLimits } from '../limits.ts';
import type { DefinitionRef, InstanceState } from '../state/instance.ts';
import type { FormRef } from '../state/waits.ts';

/** Which deployed process, decision or form an element asks for. */
export interface Lookup {
  id: string;
  binding: Binding;
  /** The deployment of the instance that asks. */
  deploymentKey: string;
}

/** All that a command may know of the world. A look-up may throw, to have its host fetch the answer and try again. */
export interface Context {
  now: number;
  instanceKey: string;
  /** The stored size of the history so far. */
  historyBytes: number;
  limits: EngineLimits;
  /** `workflowId` is that of the run to be started, by which a host may share starts between versions. */
  findProcess(lookup: Lookup, workflowId: string): DefinitionRef | undefined;
  findDecision(lookup: Lookup): { decision: Decision; version: number } | undefined;
  findForm(lookup: Lookup): FormRef | undefined;
  /** Sees each event but an instance's first, with the state before it, which it must not change. */
  observe?(state: InstanceState, event: Event, at: number): void;
}
