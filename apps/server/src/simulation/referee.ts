import type { HistoryEvent, WorkflowSummary } from '@millrace/api';
import { groupBy } from '../support/collections.ts';
import type { Claim, Journal } from './clients.ts';
import type { Exchange } from './network.ts';
import { TICKS } from './processes.ts';
import { EPOCH } from './timeline.ts';

export type Run = WorkflowSummary & { events: HistoryEvent[] };

export interface Evidence {
  journal: Journal;
  exchanges: Exchange[];
  /** Every instance, as the API gives it. */
  runs: Run[];
}

/** Each gives what it finds wrong. */
type Check = (evidence: Evidence) => Iterable<string>;

const ofType = ({ events }: Run, type: string): HistoryEvent[] => events.filter((event) => event.type === type);
const distinctOf = <Item>(items: Item[], describe: (item: Item) => unknown): number =>
  new Set(items.map(describe)).size;
const tokenOf = ({ variables }: HistoryEvent): unknown => (variables as { token?: string } | undefined)?.token;

/** Whether an event is the record of a claim. Other events copy its variables on. */
const RECORDS: Record<Claim['kind'], (event: HistoryEvent, run: Run) => boolean> = {
  start: ({ type }, { workflowType }) => type === 'InstanceStarted' && !workflowType.endsWith('Child'),
  notice: ({ type }) => type === 'InstanceStarted',
  message: ({ type }) => type === 'MessageReceived',
  signal: ({ type, kept }) => type === 'MessageKept' || (type === 'MessageReceived' && kept === undefined),
  completion: ({ type }) => type === 'JobCompleted',
};

function* eachClaimHappenedOnce({ journal, runs }: Evidence): Iterable<string> {
  const events = groupBy(
    runs.flatMap((run) => run.events.map((event) => ({ event, run }))),
    ({ event }) => tokenOf(event),
  );
  for (const { kind, token, isAccepted, workflowId = '' } of journal.claims) {
    const times = (events.get(token) ?? []).filter(({ event, run }) => RECORDS[kind](event, run)).length;
    const isCanceled = journal.canceled.has(workflowId);
    if (!isAccepted && times > 0) yield `${token} was refused, and took effect.`;
    else if (!isAccepted && kind !== 'completion' && !(kind === 'signal' && isCanceled)) yield `${token} was refused.`;
    else if (times > 1) yield `${token} was applied ${times} times.`;
    else if (isAccepted && times === 0 && !(kind === 'message' && isCanceled))
      yield `${token} was acknowledged, and is lost.`;
  }
}

function* repeatsGotOneAnswer({ exchanges }: Evidence): Iterable<string> {
  for (const { request, replies } of exchanges) {
    const answers = replies.map(({ status, body }) => `${status} ${JSON.stringify(body)}`);
    const differ = request.idempotencyKey
      ? new Set(answers).size > 1
      : request.path.endsWith('/complete') && distinctOf(replies, ({ status }) => status) > 1;
    if (differ) yield `Copies of ${request.path} got different answers: ${answers.join(', ')}`;
    if (replies.some(({ status }) => status >= 500)) yield `${request.path} failed: ${answers.join(', ')}`;
  }
}

function* workflowsEndedAsTold({ journal, runs }: Evidence): Iterable<string> {
  for (const { workflowId, status, events } of runs) {
    const last = events.at(-1);
    if (status === 'running') yield `${workflowId} is stuck, after ${last?.type} at ${last?.elementId}.`;
  }
  for (const { workflowId, executionId } of journal.started) {
    const found = runs.filter((run) => run.workflowId === workflowId).map((run) => `${run.executionId} ${run.status}`);
    const expected = `${executionId} ${journal.canceled.has(workflowId) ? 'canceled' : 'completed'}`;
    if (found.join() !== expected) yield `${workflowId} should have the run ${expected}, and has [${found.join()}].`;
  }
}

function* eachCallStartedOneChild({ runs }: Evidence): Iterable<string> {
  const children = runs.filter(({ workflowType }) => workflowType.endsWith('Child'));
  const calls = runs.flatMap((run) => ofType(run, 'ChildStarted'));
  const byId = groupBy(children, ({ workflowId }) => workflowId);
  for (const { workflowId } of calls) {
    const count = byId.get(String(workflowId))?.length ?? 0;
    if (count !== 1) yield `The call of ${String(workflowId)} started ${count} instances.`;
  }
  if (children.length > calls.length) yield `${calls.length} calls started ${children.length} instances.`;
}

function* jobsKeptTheirKeys({ journal: { handOuts }, runs }: Evidence): Iterable<string> {
  const byJob = groupBy(handOuts, ({ key }) => key);
  for (const [key, some] of byJob) {
    if (distinctOf(some, ({ operationKey }) => operationKey) > 1) yield `Job ${key} changed its operation key.`;
    if (distinctOf(some, ({ attempt }) => attempt) < some.length) yield `Two workers got one attempt of job ${key}.`;
  }
  if (distinctOf(handOuts, ({ operationKey }) => operationKey) < byJob.size) yield 'Two jobs share an operation key.';
  const results = runs.flatMap((run) => ofType(run, 'JobCompleted'));
  if (distinctOf(results, ({ key }) => key) < results.length) yield 'A job has two results.';
}

function* cancelsUndidEachEffectOnce({ runs }: Evidence): Iterable<string> {
  for (const run of runs.filter(({ status }) => status === 'canceled')) {
    const done = ofType(run, 'JobCompleted').map(({ elementId }) => String(elementId));
    for (const effect of done.filter((id) => id.endsWith('Effect'))) {
      const times = done.filter((id) => id === `${effect}Undo`).length;
      if (times !== 1) yield `${effect} of ${run.workflowId} was undone ${times} times.`;
    }
  }
}

/** A timer is early if its event is, or if the history's clock is wrong. A worker's watch tells the true time. */
function* noTimerWasEarly({ journal, runs }: Evidence): Iterable<string> {
  const gotAt = new Map(journal.handOuts.toReversed().map(({ key, at }) => [key, EPOCH + at]));
  for (const run of runs) {
    const fired = ofType(run, 'TimerFired');
    if (distinctOf(fired, ({ key }) => key) < fired.length) yield `A timer of ${run.workflowId} fired twice.`;
    for (const { at, dueAt } of fired) if (at < String(dueAt)) yield `A timer of ${run.workflowId} fired early.`;
    for (const { key, at } of ofType(run, 'JobCreated')) {
      const time = Date.parse(at);
      if (time < EPOCH || time > (gotAt.get(String(key)) ?? Infinity))
        yield `The clock is wrong: job ${String(key)} was made at ${at}.`;
    }
  }
  // A cycle skips the repetitions that it has missed.
  const ticks = runs.filter(({ workflowType }) => workflowType === 'tick').length;
  if (ticks < 1 || ticks > TICKS) yield `A start timer of ${TICKS} repetitions fired ${ticks} times.`;
}

const CHECKS: Check[] = [
  eachClaimHappenedOnce,
  repeatsGotOneAnswer,
  workflowsEndedAsTold,
  eachCallStartedOneChild,
  jobsKeptTheirKeys,
  cancelsUndidEachEffectOnce,
  noTimerWasEarly,
];

/** Holds what the clients were told against what the histories say. */
export const judge = (evidence: Evidence): string[] => CHECKS.flatMap((check) => [...check(evidence)]);
