import type { FlowNode, SequenceFlow } from '@millrace/bpmn';
import type { Activation, Role } from '../state/activation.ts';
import type { Position } from '../state/position.ts';
import type { Run } from './run.ts';

/** `done` moves the element on; `waiting` leaves that to whatever it waits for; a position says where to go on. */
export type Progression = 'done' | 'waiting' | Position;

/**
 * What sets one kind of element apart. The stages around it (mappings, listeners, boundary events, incidents) are the
 * same for all, and live in `lifecycle.ts`. A method that can fail throws a `Fault` before it records any change.
 */
export interface Behaviour<Node extends FlowNode = FlowNode> {
  /** The incoming flows to take a token from, or nothing if it must wait for more. By default each token enters. */
  join?(run: Run, scope: Activation, node: Node): SequenceFlow[] | undefined;
  /** By default there is nothing to do. */
  work?(run: Run, activation: Activation, node: Node, index: number | undefined): Progression;
  /** Called when something inside has closed. */
  settle?(run: Run, activation: Activation, node: Node): Progression;
  /** Called on a scope just before one of its children completes, while that child's variables are still there. */
  childLeaving?(run: Run, scope: Activation, node: Node, child: Activation): void;
  /** The flows to take. By default, all whose condition holds. */
  route?(run: Run, activation: Activation, node: Node): SequenceFlow[];
  /** Replaces the ordinary way of leaving, if it returns true. */
  leave?(run: Run, activation: Activation, node: Node): boolean;
}

export type Behaviours = Record<FlowNode['kind'] | Exclude<Role, 'step' | 'scope' | 'doubt'>, Behaviour>;
