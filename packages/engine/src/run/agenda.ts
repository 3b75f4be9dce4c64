import { MAX_SERIAL, type EngineLimits } from '../limits.ts';
import type { Activation } from '../state/activation.ts';
import { ROOT, waitsOf } from '../state/instance.ts';
import type { Step } from '../state/position.ts';
import { must } from '../state/records.ts';
import { testConditions } from './conditions.ts';
import { hasToken } from './flows.ts';
import { deliverKept } from './inbox.ts';
import { Fault, raiseIncident } from './incidents.ts';
import { advance, enter, settle } from './lifecycle.ts';
import type { Run } from './run.ts';

/** Serials kept back past every limit, so that the instance can always be parked and mended. */
const RESERVED_SERIALS = 4000;

function arrive(run: Run, scope: Activation, flowId: string): void {
  const flow = must(run.process.flows.get(flowId), `flow "${flowId}" in the diagram`);
  if (!hasToken(scope, flow)) return;
  const node = run.node(flow.targetId);
  const behaviour = run.behaviours[node.kind];
  const from = behaviour.join ? behaviour.join(run, scope, node) : [flow];
  if (from) enter(run, scope, node, { from });
}

function take(run: Run, step: Step): void {
  const activation = run.state.activations[step.activation];
  if (!activation) return;
  if (step.kind === 'arrive') arrive(run, activation, step.flowId);
  else if (step.kind === 'settle') settle(run, activation);
  else advance(run, activation, step.position);
}

/** A cancel must work past every limit, but a handler that never ends must still be stopped. So it gets more room. */
function limitsOf({ state: { ending }, context: { limits } }: Run): EngineLimits {
  if (!ending) return limits;
  const historyEvents = ending.from + limits.historyEvents;
  const room = (limit: number): number => 3 * limit + (ending.excess ?? 0);
  const bytes = { historyBytes: room(limits.historyBytes), variableBytes: room(limits.variableBytes) };
  return { ...limits, ...bytes, historyEvents, serials: Infinity };
}

function limitReached(run: Run): Fault | undefined {
  const { state, pastLimits, crowded } = run;
  const [limits, { historyBytes }] = [limitsOf(run), run.context];
  const fault = (limit: string, mend: string): Fault =>
    new Fault('LIMIT_REACHED', `The instance has reached the limit of ${limit}. ${mend}`);
  const endless = 'Look for a loop that never ends. Then terminate the instance, or raise the limit and retry.';
  if (state.variableBytes > limits.variableBytes) {
    return fault(`${limits.variableBytes} bytes of variables`, 'Set the large ones to null and retry.');
  }
  const serials = Math.min(
    pastLimits ? Infinity : limits.serials,
    MAX_SERIAL - (state.ending ? RESERVED_SERIALS / 4 : RESERVED_SERIALS),
  );
  if (state.serials >= serials) return fault(`${serials} jobs, tasks, timers and incidents`, endless);
  if (pastLimits) return undefined;
  if (crowded !== undefined) {
    const mend = 'Look for a loop or an event that starts work faster than it ends. Finish some of it, and retry.';
    return fault(`${limits.activeElements} elements active at once in "${crowded}"`, mend);
  }
  if (state.events >= limits.historyEvents) return fault(`${limits.historyEvents} events in its history`, endless);
  if (historyBytes >= limits.historyBytes) return fault(`${limits.historyBytes} bytes of history`, endless);
  return undefined;
}

export const isParkedAtLimit = (run: Run): boolean =>
  waitsOf(run.state, run.activation(ROOT)).some((wait) => wait.kind === 'incident' && wait.retry.stage === 'limit');

/** Takes up the steps that an earlier command put off. */
export function resume(run: Run): void {
  for (const step of run.state.deferred) run.agenda.push(step);
  run.emit({ type: 'Resumed' });
  run.changed = 'all';
}

/** Takes steps until none is left. A long run yields to other instances, and one past a limit parks. */
export function drain(run: Run): void {
  const { agenda, state, context } = run;
  const parked = isParkedAtLimit(run);
  for (let steps = 0, next = 0; state.status === 'running'; steps++) {
    const limit = parked ? undefined : limitReached(run);
    if (parked || limit) {
      if (next < agenda.length) run.emit({ type: 'Yielded', steps: agenda.slice(next), continues: false });
      if (limit) raiseIncident(run, run.activation(ROOT), limit, { stage: 'limit' });
      return;
    }
    // Conditions come first, so that no change of a variable goes unseen while the instance yields.
    const reacted = testConditions(run) || (next === agenda.length && deliverKept(run));
    const step = agenda[next];
    if (!reacted && !step) return;
    if (steps >= context.limits.stepsPerCommand || run.isFull) {
      return run.emit({ type: 'Yielded', steps: agenda.slice(next), continues: true });
    }
    if (reacted || !step) continue;
    next++;
    take(run, step);
  }
}
