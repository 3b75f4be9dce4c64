import type { JsonObject } from '@millrace/feel';
import { checkMend } from '../approvals/mending.ts';
import { noteResolved } from '../approvals/using.ts';
import { applyByHand, checkFinding, takeFinding } from '../effects/findings.ts';
import { waiveCompensation } from '../elements/compensation.ts';
import { finishJob } from '../jobs/finishing.ts';
import { renew } from '../jobs/retrying.ts';
import { trialOf } from '../mending/trial.ts';
import { resume } from '../run/agenda.ts';
import { cancelWait, cancelWaits, interruptScope, terminateChildren } from '../run/closing.ts';
import { abridge, guarded } from '../run/incidents.ts';
import { advance, complete, settle } from '../run/lifecycle.ts';
import { applyInputs, passOut } from '../run/mappings.ts';
import { about, type Run } from '../run/run.ts';
import { findCatch, handOver, passUp } from '../run/throwing.ts';
import { disarm } from '../run/timers.ts';
import { acceptResult, propagate, setLocal } from '../run/variables.ts';
import type { Activation } from '../state/activation.ts';
import { childrenOf, isKind, ROOT, waitsOf } from '../state/instance.ts';
import type { Position } from '../state/position.ts';
import { must, partition } from '../state/records.ts';
import type { IncidentWait, JobWait } from '../state/waits.ts';
import { holds } from '../state/variables.ts';
import { resolverOf } from '../tasks/rights.ts';
import { isPossible, wouldSkipApproval } from './choices.ts';
import { notFound, Rejected, requireWait } from './rejection.ts';
import { afterPerformed } from './tasks.ts';
import type { CommandOf } from './types.ts';

const jobOf = (run: Run, activation: Activation): JobWait =>
  must(
    waitsOf(run.state, activation).find((wait) => isKind(wait, 'job')),
    'job behind the incident',
  );

/** An element that never got to work maps its inputs again, since the mend may lie in what they read. */
function retryStage(run: Run, activation: Activation, position: Position, variables: JsonObject): void {
  const notStarted = ['startListeners', 'arm', 'work'].includes(position.stage) && !position.index;
  if (notStarted && activation.role !== 'loop' && activation.id !== ROOT) {
    const mapped = guarded(run, activation, position, () => {
      applyInputs(run, activation, run.node(activation.elementId), true);
      return true;
    });
    if (!mapped) return;
    setLocal(run, activation, partition(variables, (name) => holds(activation, name))[0]);
  }
  advance(run, activation, position);
}

function retry(run: Run, activation: Activation, { retry: from, code }: IncidentWait, variables: JsonObject): void {
  // Arming a scope reads the mappings of the start event that triggered it, so the mend may belong there.
  const [start] = from.stage === 'arm' ? childrenOf(run.state, activation) : [];
  propagate(run, start ?? activation, variables);
  switch (from.stage) {
    case 'job':
      return renew(run, jobOf(run, activation), code === 'KEY_EXPIRED');
    case 'settle':
      return settle(run, activation);
    case 'conditions':
      run.changed = 'all';
      return;
    case 'limit':
      run.pastLimits = true;
      return resume(run);
    default:
      return retryStage(run, activation, from, variables);
  }
}

/** Gives up the element's work, and goes on as if that had ended with `variables`. */
function skipWork(run: Run, activation: Activation, variables: JsonObject): void {
  if (activation.role === 'scope') interruptScope(run, activation);
  else terminateChildren(run, activation);
  cancelWaits(run, activation, ({ elementId }) => elementId === activation.elementId);
  applyByHand(run, activation, variables);
  acceptResult(run, activation, variables);
  advance(run, activation, { stage: activation.role === 'loop' ? 'leave' : 'output' });
}

function completeByHand(run: Run, activation: Activation, { retry: from }: IncidentWait, variables: JsonObject): void {
  if (activation.role === 'compensation') {
    propagate(run, activation, variables);
    return waiveCompensation(run, activation);
  }
  switch (from.stage) {
    case 'job': {
      const job = jobOf(run, activation);
      cancelWait(run, job);
      return finishJob(run, job, variables);
    }
    // The work is done, so the variables stand in for what the mappings or the listener would have given.
    case 'output':
    case 'endListeners':
      passOut(run, activation, variables);
      return advance(run, activation, {
        stage: 'endListeners',
        index: from.stage === 'output' ? 0 : (from.index ?? 0) + 1,
      });
    case 'leave':
      passOut(run, activation, variables);
      // An end event whose error nothing catches ends its token as a plain one would.
      if (run.node(activation.elementId).kind !== 'endEvent') return advance(run, activation, from);
      return guarded(run, activation, from, () => complete(run, activation, []));
    default:
      return skipWork(run, activation, variables);
  }
}

function checkAction(run: Run, incident: IncidentWait, { action }: CommandOf<'ResolveIncident'>): void {
  if (isPossible(run, incident, action)) return;
  const why = action === 'complete' && wouldSkipApproval(run, incident) ? ', which would skip an approval' : '';
  const message = `The incident at "${incident.elementId}" cannot be resolved with "${action}"${why}. Correct the variables and retry.`;
  throw new Rejected('conflict', 'ACTION_NOT_POSSIBLE', message);
}

function resolveOne(run: Run, command: CommandOf<'ResolveIncident'>): void {
  const { serial, action, code = '', variables } = command;
  const incident = requireWait(run.state, 'incident', serial);
  const by = command.actor && resolverOf(incident, command.actor);
  if (command.actor && !by) throw notFound('incident');
  checkAction(run, incident, command);
  checkFinding(run, incident, command);
  if (by) checkMend(run, incident, command, by);
  const activation = run.activation(incident.activation);
  const thrown = { kind: 'error', code } as const;
  const caught = action === 'throw' ? findCatch(run, activation, thrown) : undefined;
  if (action === 'throw' && !caught && !run.state.identity.caller) {
    const message = `Nothing would catch the error "${abridge(code, 200)}" at "${incident.elementId}". Check the code, or retry.`;
    throw new Rejected('conflict', 'ERROR_NOT_CAUGHT', message);
  }
  disarm(run, incident);
  run.emit({ type: 'IncidentResolved', ...about(incident), action, ...(by && { by }) });
  if (by && action === 'complete') afterPerformed(run, incident.elementId, by);
  takeFinding(run, incident, command);
  noteResolved(run, activation, incident.code, action);
  if (action === 'retry') return retry(run, activation, incident, variables);
  if (action === 'complete') return completeByHand(run, activation, incident, variables);
  if (caught) handOver(run, activation, caught, thrown, variables);
  else passUp(run, activation, code, variables, incident.retry);
}

function resolveEach(run: Run, command: CommandOf<'ResolveIncident'>): void {
  resolveOne(run, command);
  // Resolving one may have interrupted the step of another.
  for (const serial of command.others ?? []) if (serial in run.state.waits) resolveOne(run, { ...command, serial });
}

export function resolveIncident(run: Run, command: CommandOf<'ResolveIncident'>): void {
  if (command.others?.length) resolveEach(trialOf(run), command);
  resolveEach(run, command);
}
