import type { FlowNode, ProcessNode, SequenceFlow } from './nodes.ts';
import type { RequestDefinition } from './people.ts';
import type { SearchAttribute } from './values.ts';

/** A pool, lane, annotation, group, data object or data store: part of the drawing, with no effect on the run. */
export interface Artifact {
  id: string;
  tag: string;
  /** Its name, or an annotation's text. */
  text?: string;
  /** The elements in a lane, or those that it is associated with. */
  elementIds: string[];
}

/** One executable process. It is never changed after reading, so instances can share it. */
export interface Process {
  id: string;
  name?: string;
  documentation?: string;
  versionTag?: string;
  /** Present if requesters may start it. */
  request?: RequestDefinition;
  /** The time within which an instance should end. */
  targetMs?: number;
  /** Absent if it declares none. */
  searchAttributes?: SearchAttribute[];
  root: ProcessNode;
  /** Every node at any depth, the root included. */
  nodes: ReadonlyMap<string, FlowNode>;
  flows: ReadonlyMap<string, SequenceFlow>;
  artifacts: Artifact[];
}
