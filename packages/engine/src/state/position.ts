/** The stages that every element passes through, in order. */
export type Stage = 'input' | 'startListeners' | 'arm' | 'work' | 'output' | 'endListeners' | 'leave';

/** A place in an element's life. `index` counts through a stage that is a list: listeners, or what an event throws. */
export interface Position {
  stage: Stage;
  index?: number;
}

/** What resolving an incident tries again. */
export type Retry = Position | { stage: 'job' | 'settle' | 'conditions' | 'limit' };

/** One piece of work that the engine can do without outside input. */
export type Step =
  /** A token has reached the end of a flow. */
  | { kind: 'arrive'; activation: number; flowId: string }
  /** Something inside a scope has closed: see whether the scope can go on or end. */
  | { kind: 'settle'; activation: number }
  | { kind: 'advance'; activation: number; position: Position };

/** Where an element goes on once what it waited for at `position` has happened. */
export function after({ stage, index }: Position): Position {
  return index === undefined ? { stage: 'output' } : { stage, index: index + 1 };
}
