import type { Failure } from '@millrace/engine';
import type { JsonObject } from '@millrace/feel';
import { variablesOf } from './wire.ts';

/** How an attempt ended, as the command that reports it. */
export type Outcome =
  | { type: 'CompleteJob'; variables: JsonObject }
  | { type: 'ThrowFromJob'; code: string; message: string; variables: JsonObject }
  | { type: 'FailJob'; failure: Failure };

// The SDK marks its errors with these, so they are known without importing it.
const isBpmnError = (error: object): error is Error & { code: string; variables?: object } =>
  Symbol.for('millrace.BpmnError') in error;
const isJobFailure = (error: object): error is Pick<Failure, 'retryable' | 'effect'> =>
  Symbol.for('millrace.JobFailure') in error;

const isError = (value: unknown): value is Error =>
  value instanceof Error || Object.prototype.toString.call(value) === '[object Error]';

function describe(thrown: unknown): string {
  try {
    return typeof thrown === 'object' ? JSON.stringify(thrown) : String(thrown as string);
  } catch {
    return 'The handler threw an object that cannot be shown.';
  }
}

function failureOf(error: unknown): Failure {
  if (!isError(error)) return { message: describe(error) };
  const errorType = (error.name === 'Error' ? error.constructor.name : error.name) || 'Error';
  const failure = { message: error.message || errorType, errorType, stack: error.stack };
  return isJobFailure(error) ? { ...failure, retryable: error.retryable, effect: error.effect } : failure;
}

function withVariables(given: unknown, outcome: (variables: JsonObject) => Outcome): Outcome {
  try {
    return outcome(variablesOf(given, 'result'));
  } catch (error) {
    const message = `The handler's result cannot be recorded: ${failureOf(error).message}`;
    // The handler has acted by now, so its effect must not be taken as absent.
    return { type: 'FailJob', failure: { message, errorType: 'InvalidResult', effect: 'unknown' } };
  }
}

/** Runs a handler, and reads what it returns or throws as the SDK's worker does. */
export async function attempt(handle: () => unknown): Promise<Outcome> {
  try {
    return withVariables(await handle(), (variables) => ({ type: 'CompleteJob', variables }));
  } catch (error) {
    if (!isError(error) || !isBpmnError(error)) return { type: 'FailJob', failure: failureOf(error) };
    const { code, message } = error;
    return withVariables(error.variables, (variables) => ({ type: 'ThrowFromJob', code, message, variables }));
  }
}
