export interface EngineLimits {
  /** Steps in one command, after which it yields. */
  stepsPerCommand: number;
  historyEvents: number;
  historyBytes: number;
  /** Jobs, tasks, timers and incidents that one instance may create. At most `MAX_SERIAL`. */
  serials: number;
  variableBytes: number;
  /** Iterations that are active at once in one instance. A larger multi-instance runs as a sliding window. */
  activeIterations: number;
  /** Elements that are active at once directly inside one process or sub-process. */
  activeElements: number;
  /** Messages to a workflow that nothing has taken yet. */
  keptMessages: number;
  callDepth: number;
  /** FEEL's budget for one expression. Without it, FEEL's own default. */
  expressionSteps?: number;
}

export const DEFAULT_LIMITS: EngineLimits = {
  stepsPerCommand: 1000,
  historyEvents: 200_000,
  historyBytes: 100_000_000,
  serials: 120_000,
  variableBytes: 8 * 1024 * 1024,
  activeIterations: 2000,
  activeElements: 2000,
  keptMessages: 10_000,
  callDepth: 100,
};

/** A key has 17 bits for the serial. The engine never gives out this last one: it is the host's. */
export const MAX_SERIAL = 2 ** 17 - 1;
