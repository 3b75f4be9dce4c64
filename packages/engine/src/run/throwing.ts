import type { CatchEvent } from '@millrace/bpmn';
import type { JsonObject } from '@millrace/feel';
import type { Activation } from '../state/activation.ts';
import { lineage } from '../state/instance.ts';
import type { Retry } from '../state/position.ts';
import type { Thrown } from '../state/waits.ts';
import { boundaryEventsOf, eventStartsOf } from './arming.ts';
import { fireEvent } from './firing.ts';
import { Fault, raiseIncident } from './incidents.ts';
import type { Reading } from './reading.ts';
import { at, type Run } from './run.ts';

export interface Catch {
  host: Activation;
  event: CatchEvent;
}

const withCode = (events: CatchEvent[], kind: Thrown['kind'], code: string | undefined): CatchEvent | undefined =>
  events.find(({ triggers }) => triggers.some((trigger) => trigger.kind === kind && trigger.code === code));

function search(
  run: Reading,
  hosts: Activation[],
  match: (events: CatchEvent[]) => CatchEvent | undefined,
): Catch | undefined {
  let inner: Activation | undefined;
  for (const host of hosts) {
    const cameFrom = inner?.elementId;
    const starts = inner ? eventStartsOf(run, host).filter(({ parentId }) => parentId !== cameFrom) : [];
    const event = match(starts) ?? match(boundaryEventsOf(run, host));
    if (event) return { host, event };
    inner = host;
  }
  return undefined;
}

/** The nearest scope wins. There an event sub-process comes before a boundary event, and a code before a catch-all. */
export const findCatch = (run: Reading, from: Activation, { kind, code }: Thrown): Catch | undefined =>
  search(run, lineage(run.state, from), (events) => withCode(events, kind, code) ?? withCode(events, kind, undefined));

/** For a job that gives up. No catch-all counts, and nothing outside a compensation handler, which must be finished. */
export function findExactCatch(run: Run, from: Activation, code: string): Catch | undefined {
  const hosts = lineage(run.state, from);
  const handlerEnd = hosts.findIndex(({ role }) => role === 'snapshot');
  return search(run, handlerEnd < 0 ? hosts : hosts.slice(0, handlerEnd), (events) => withCode(events, 'error', code));
}

export function handOver(
  run: Run,
  from: Activation,
  { host, event }: Catch,
  thrown: Thrown,
  variables: JsonObject,
): void {
  run.emit({ type: 'ThrowCaught', ...at(from), thrown, caughtBy: event.id });
  fireEvent(run, host, event, variables);
}

export const uncaughtError = (elementId: string, code: string): Fault =>
  new Fault(
    'UNCAUGHT_ERROR',
    `"${elementId}" threw the error "${code}", which nothing catches. ` +
      'Retry or complete the step, and add an error boundary event for that code to the next version.',
  );

/** Holds the token while the callers are asked. It returns false if the instance has none. */
export function askCallers(
  run: Run,
  activation: Activation,
  thrown: Thrown,
  variables: JsonObject,
  from: Retry,
): boolean {
  if (!run.state.identity.caller) return false;
  run.emit({ type: 'CallersAsked', ...run.newWait(activation), thrown, variables, from });
  return true;
}

/** Deals with an error that nothing in this instance catches. */
export function passUp(run: Run, activation: Activation, code: string, variables: JsonObject, retry: Retry): void {
  if (askCallers(run, activation, { kind: 'error', code }, variables, retry)) return;
  raiseIncident(run, activation, uncaughtError(activation.elementId, code), retry);
}
