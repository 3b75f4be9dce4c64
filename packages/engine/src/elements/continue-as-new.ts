import type { Expression, Json, JsonObject } from '@millrace/feel';
import type { Start } from '../commands/types.ts';
import type { Event } from '../events.ts';
import { close } from '../run/closing.ts';
import { endInstance } from '../run/ending.ts';
import { Evaluator } from '../run/expressions.ts';
import { Fault } from '../run/incidents.ts';
import type { Run } from '../run/run.ts';
import type { Activation } from '../state/activation.ts';
import type { InstanceState } from '../state/instance.ts';
import { partNames, readParts } from '../state/parts.ts';
import { rootVariables } from '../state/variables.ts';

/** Runs in a row that may wait for nothing. Each has a fresh history, so no other limit would stop them. */
const MAX_IDLE_RUNS = 1000;

const isObject = (value: Json): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const idleRunsAfter = ({ waited, identity }: InstanceState): number =>
  waited ? 0 : (identity.continues?.idleRuns ?? 0) + 1;

/** Ends this run, and has the host start the workflow's next on the version that takes new starts, in the same commit. */
export function continueAsNew(run: Run, endEvent: Activation, input: Expression | undefined): void {
  const { state, context } = run;
  // One commit holds the end of one run and the start of the next, and no more.
  if (state.identity.continues && run.events[0]?.type === 'InstanceStarted') {
    run.agenda.push({ kind: 'advance', activation: endEvent.id, position: { stage: 'leave' } });
    run.mustYield = true;
    return;
  }
  if (idleRunsAfter(state) > MAX_IDLE_RUNS) {
    const message = `The workflow has continued as new ${MAX_IDLE_RUNS} times without waiting for anything.`;
    throw new Fault(
      'LIMIT_REACHED',
      `${message} Look for a loop that never ends. Then terminate it, or retry to go on.`,
    );
  }
  const what = `the input of the next run at "${endEvent.elementId}"`;
  const variables = input
    ? new Evaluator(run, endEvent).typed(input, what, 'a context', (value) => (isObject(value) ? value : undefined))
    : rootVariables(state);
  const own = state.identity.definition;
  const lookup = { id: own.processId, binding: { kind: 'latest' }, deploymentKey: own.deploymentKey } as const;
  const definition = context.findProcess(lookup, state.identity.workflowId);
  close(run, endEvent, 'ElementCompleted');
  endInstance(run, { status: 'continued', next: { definition: definition ?? own, variables } });
}

/** The start of the next run, if these events, the last that `state` has seen, continue as new. */
export function successorOf(state: InstanceState, events: Event[]): Start | undefined {
  const last = events.at(-1);
  if (last?.type !== 'InstanceEnded' || !last.next) return undefined;
  const { identity, inbox = [], startedAt } = state;
  const continues = {
    firstStartedAt: identity.continues?.firstStartedAt ?? startedAt,
    runs: (identity.continues?.runs ?? 0) + 1,
    idleRuns: idleRunsAfter(state),
  };
  const names = inbox.map(({ id }) => partNames.message(id));
  const payloads = readParts(state, names);
  return {
    type: 'Start',
    identity: { ...identity, run: identity.run + 1, definition: last.next.definition, continues },
    variables: last.next.variables,
    kept: inbox.map(({ name }, index) => ({ name, variables: payloads[index] as JsonObject })),
  };
}
