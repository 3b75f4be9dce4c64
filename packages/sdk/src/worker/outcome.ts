import { inspect, types } from 'node:util';
import type { BodyOf, Variables } from '@millrace/api';
import type { Job, JobHandler } from './job.ts';
import { isBpmnError, isJobFailure } from './job-errors.ts';

type OutcomeFor<Name extends 'completeJob' | 'throwFromJob' | 'failJob'> = {
  route: Name;
  body: Omit<BodyOf<Name>, 'leaseToken'>;
};

/** How an attempt ended, as the call that reports it. */
export type Outcome = OutcomeFor<'completeJob'> | OutcomeFor<'throwFromJob'> | OutcomeFor<'failJob'>;

const MAX_TYPE_LENGTH = 255;
const MAX_MESSAGE_LENGTH = 4000;
const MAX_STACK_LENGTH = 16_000;

/** The server refuses NUL and lone surrogates, and cutting a text can itself leave one. */
const clean = (text: string, maxLength: number): string =>
  text
    .slice(0, maxLength)
    .replaceAll('\0', '\uFFFD')
    .replaceAll(/\p{Surrogate}/gu, '\uFFFD');

const describe = (value: unknown): string =>
  typeof value === 'string' ? value : inspect(value, { depth: 2, breakLength: Infinity });

/** Most classes of errors never set `name`, and so would all be called `Error`. */
const typeOf = ({ name, constructor }: Error): string =>
  (name === 'Error' ? constructor?.name : describe(name)) || 'Error';

/** The handler has acted by now, so its effect must not be taken as absent. */
export function invalidResult(why: string): Outcome {
  const message = clean(`The handler's result cannot be recorded: ${why}`, MAX_MESSAGE_LENGTH);
  return { route: 'failJob', body: { message, errorType: 'InvalidResult', effect: 'unknown' } };
}

function outcomeOfResult(result: unknown): Outcome {
  if (result == null) return { route: 'completeJob', body: {} };
  if (typeof result === 'object' && !Array.isArray(result)) {
    return { route: 'completeJob', body: { variables: result as Variables } };
  }
  const kind = Array.isArray(result) ? 'list' : typeof result;
  return invalidResult(`it is a ${kind}. Return an object of variables, such as { total: 40 }, or nothing.`);
}

function outcomeOfError(error: unknown): Outcome {
  if (isBpmnError(error)) {
    const { code, message } = error;
    const variables = error.variables as Variables | undefined;
    return { route: 'throwFromJob', body: { code, message: clean(message, MAX_MESSAGE_LENGTH), variables } };
  }
  if (!(error instanceof Error) && !types.isNativeError(error)) {
    return { route: 'failJob', body: { message: clean(describe(error), MAX_MESSAGE_LENGTH) } };
  }
  const errorType = clean(typeOf(error), MAX_TYPE_LENGTH);
  const causedBy = error.cause === undefined ? '' : `\nCaused by: ${describe(error.cause)}`;
  return {
    route: 'failJob',
    body: {
      message: clean(describe(error.message), MAX_MESSAGE_LENGTH) || errorType,
      errorType,
      stack: clean(describe(error.stack ?? '') + causedBy, MAX_STACK_LENGTH),
      ...(isJobFailure(error) && { retryable: error.retryable, effect: error.effect }),
    },
  };
}

export async function runHandler(handler: JobHandler, job: Job): Promise<Outcome> {
  try {
    return outcomeOfResult(await handler(job));
  } catch (error) {
    return outcomeOfError(error);
  }
}
