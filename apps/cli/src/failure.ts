import { MillraceError } from '@millrace/sdk';
import { CommanderError } from 'commander';
import { printJson, warn } from './output.ts';
import { pointAt } from './point-at.ts';
import { describeProblem } from './problems.ts';

export const FAILED = 1;
export const WRONG_USAGE = 2;

/** A failure whose message tells the user all there is to know. */
export class Failure extends Error {
  readonly exitCode: number;

  constructor(message: string, exitCode = FAILED) {
    super(message);
    this.exitCode = exitCode;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** For a read that only adds a hint, and so must not decide whether the command has failed. */
export async function ifReadable<Value>(what: string, reading: Promise<Value>): Promise<Value | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (!(error instanceof MillraceError)) throw error;
    warn(`warning: Could not check ${what} [${error.code}].`);
    return undefined;
  }
}

/** With these, the SDK refuses a call before anything is sent. */
const NOT_SENT = new Set(['INVALID_ARGUMENT', 'INVALID_VALUE', 'MISSING_API_KEY']);

function reportRefusal(error: MillraceError, wantsJson: boolean): number {
  const { status, code, detail, problems, filter, column, length } = error;
  for (const problem of problems) warn(describeProblem(problem.resource, problem));
  warn(`error: ${detail} [${code}]`);
  if (filter !== undefined && column !== undefined) warn(...pointAt(filter, column, length));
  if (status === 0) return NOT_SENT.has(code) ? WRONG_USAGE : FAILED;
  if (wantsJson) printJson({ status, code, detail, problems, column, length });
  return FAILED;
}

/** Says what went wrong, and returns the exit status. */
export function reportFailure(error: unknown, wantsJson: boolean): number {
  // Commander has already printed its message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : WRONG_USAGE;
  if (error instanceof MillraceError) return reportRefusal(error, wantsJson);
  if (error instanceof Failure) {
    warn(...`error: ${error.message}`.split('\n'));
    return error.exitCode;
  }
  const trace = (error instanceof Error && error.stack) || String(error);
  warn('error: Millrace failed unexpectedly.', ...trace.split('\n'));
  return FAILED;
}
