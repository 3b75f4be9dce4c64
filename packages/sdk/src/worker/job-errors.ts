// Unlike `instanceof`, a registered symbol still matches when a program holds two copies of the SDK.
const BPMN_ERROR = Symbol.for('millrace.BpmnError');
const JOB_FAILURE = Symbol.for('millrace.JobFailure');

export interface BpmnErrorOptions extends ErrorOptions {
  message?: string;
  /** Handed to the event that catches the error. */
  variables?: object;
}

/** An outcome that the diagram models, such as a declined card. It is never retried. */
export class BpmnError<Code extends string = string> extends Error {
  override name = 'BpmnError';
  readonly code: Code;
  readonly variables: object | undefined;

  /** `code` is matched against the `errorCode` of the diagram's error events. */
  constructor(code: Code, options: BpmnErrorOptions = {}) {
    super(options.message ?? code, options);
    this.code = code;
    this.variables = options.variables;
    Object.defineProperty(this, BPMN_ERROR, { value: true });
  }
}

export interface JobFailureOptions extends ErrorOptions {
  /** With false, the instance parks at once instead of trying again. Defaults to the task's retry policy. */
  retryable?: boolean;
  /** What `nonRetryable` in `millrace:retry` is matched against. Defaults to `JobFailure`. */
  errorType?: string;
  /**
   * For a task with `millrace:effect`: `absent` if the attempt certainly had no effect, `unknown` if it may have had.
   * Defaults to `absent` for a failure that is not retryable, and to `unknown` for any other.
   */
  effect?: 'absent' | 'unknown';
}

/** Fails an attempt as any error does, and says more about it. */
export class JobFailure extends Error {
  readonly retryable: boolean | undefined;
  readonly effect: JobFailureOptions['effect'];

  constructor(message: string, options: JobFailureOptions = {}) {
    super(message, options);
    this.name = options.errorType ?? 'JobFailure';
    this.retryable = options.retryable;
    this.effect = options.effect;
    Object.defineProperty(this, JOB_FAILURE, { value: true });
  }
}

const isBranded = (value: unknown, brand: symbol): boolean =>
  typeof value === 'object' && value !== null && brand in value;

export const isBpmnError = (value: unknown): value is BpmnError => isBranded(value, BPMN_ERROR);
export const isJobFailure = (value: unknown): value is JobFailure => isBranded(value, JOB_FAILURE);
