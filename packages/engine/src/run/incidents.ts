import type { Activation } from '../state/activation.ts';
import { lineage } from '../state/instance.ts';
import type { Retry } from '../state/position.ts';
import type { Run } from './run.ts';

const DEFAULT_OWNER = 'operators';
const MAX_MESSAGE_LENGTH = 4000;

/** A step that cannot go on as the diagram and the variables stand. It becomes an incident. */
export class Fault extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export function raiseIncident(run: Run, activation: Activation, { code, message }: Fault, retry: Retry): void {
  const owners = lineage(run.state, activation).map(({ elementId }) => run.node(elementId).owner);
  const owner = owners.find(Boolean) ?? DEFAULT_OWNER;
  run.emit({
    type: 'IncidentRaised',
    ...run.newWait(activation),
    code,
    message: abridge(message, MAX_MESSAGE_LENGTH),
    owner,
    retry,
  });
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
