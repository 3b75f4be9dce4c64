import type { Process } from '@millrace/bpmn';
import type { Activation } from '../state/activation.ts';
import { lineage } from '../state/instance.ts';
import type { Retry } from '../state/position.ts';
import type { Run } from './run.ts';
import { armFor } from './timers.ts';

const DEFAULT_OWNER = 'operators';
const DEFAULT_REMINDER_MS = 24 * 3_600_000;
const MAX_MESSAGE_LENGTH = 4000;

/** A step that cannot go on as the diagram and the variables stand. It becomes an incident. */
export class Fault extends Error {
  readonly code: string;
  errorType?: string;
  /** The entry of the ledger that it is about. */
  effect?: number;
  /** Replaces the owner of the place where it arose. */
  owner?: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** The nearest element that says so decides, for each of the two. */
export function ownerOf(run: Run, activation: Activation): { owner: string; remindEveryMs: number } {
  const nodes = lineage(run.state, activation).map(({ elementId }) => run.node(elementId));
  return {
    owner: nodes.find(({ owner }) => owner)?.owner ?? DEFAULT_OWNER,
    remindEveryMs: nodes.find(({ remindEveryMs }) => remindEveryMs)?.remindEveryMs ?? DEFAULT_REMINDER_MS,
  };
}

/** Of what concerns an instance as a whole. */
export const ownerOfProcess = (process: Process | undefined): string =>
  process?.nodes.get(process.id)?.owner ?? DEFAULT_OWNER;

export function raiseIncident(run: Run, activation: Activation, fault: Fault, retry: Retry): void {
  const { code, message, errorType, effect } = fault;
  const { owner, remindEveryMs } = ownerOf(run, activation);
  const identity = run.newWait(activation);
  run.emit({
    type: 'IncidentRaised',
    ...identity,
    code,
    message: abridge(message, MAX_MESSAGE_LENGTH),
    owner: fault.owner ?? owner,
    retry,
    ...(errorType !== undefined && { errorType }),
    ...(effect !== undefined && { effect }),
  });
  armFor(run, identity, 'reminder', run.now + remindEveryMs, { from: run.now, every: `${remindEveryMs}ms` });
}

/** Runs `body`. If that ends in a fault, parks the activation so that `retry` is tried again, and gives nothing. */
export function guarded<Result>(
  run: Run,
  activation: Activation,
  retry: Retry,
  body: () => Result,
): Result | undefined {
  try {
    return body();
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    raiseIncident(run, activation, error, retry);
    return undefined;
  }
}

export function abridge(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length).replace(/[\ud800-\udbff]$/, '')}…`;
}
