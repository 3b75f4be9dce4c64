import { findWait, type InstanceState } from '../state/instance.ts';
import type { Wait, WaitOf } from '../state/waits.ts';

/** A refused command has recorded nothing and changed nothing. */
export interface Rejection {
  /**
   * `missing`: it never existed, or is not the sender's to see. `forbidden`: it is not for them to do. `conflict`: the
   * state does not allow it. `invalid`: the command makes no sense.
   */
  kind: 'missing' | 'forbidden' | 'conflict' | 'invalid';
  code: string;
  message: string;
}

/** Thrown by a command's handler, always before its first event. */
export class Rejected extends Error {
  readonly rejection: Rejection;

  constructor(kind: Rejection['kind'], code: string, message: string) {
    super(message);
    this.rejection = { kind, code, message };
  }
}

/** The same for what never existed and for what is someone else's, so that a guessed key tells nothing. */
export const notFound = (kind: Wait['kind']): Rejected =>
  new Rejected('missing', `${kind.toUpperCase()}_NOT_FOUND`, `No ${kind} has this key. Check the key.`);

export function waitGone(state: InstanceState, kind: Wait['kind'], serial: number): Rejection {
  const code = kind.toUpperCase();
  if (serial < 1 || serial > state.serials || state.waits[serial]) return notFound(kind).rejection;
  const why = state.status === 'running' ? 'it has ended, or its step was interrupted' : `it is ${state.status}`;
  const message =
    `This ${kind} of workflow "${state.identity.workflowId}" is no longer open: ${why}. ` +
    'The history shows what happened.';
  return { kind: 'conflict', code: `${code}_GONE`, message };
}

export function requireWait<Kind extends Wait['kind']>(state: InstanceState, kind: Kind, serial: number): WaitOf<Kind> {
  const wait = findWait(state, kind, serial);
  if (wait) return wait;
  const rejection = waitGone(state, kind, serial);
  throw new Rejected(rejection.kind, rejection.code, rejection.message);
}

export function requireRunning({ status, identity }: InstanceState): void {
  if (status === 'running') return;
  const message = `Workflow "${identity.workflowId}" is already ${status}, and can no longer be changed.`;
  throw new Rejected('conflict', 'WORKFLOW_CLOSED', message);
}
