import { interruptEffect } from '../effects/ledger.ts';
import { CANCELLATIONS } from '../run/closing.ts';
import { ownerOfProcess } from '../run/incidents.ts';
import { about, type Run } from '../run/run.ts';
import { standingEffects } from '../state/effects.ts';
import type { Wait } from '../state/waits.ts';
import { requireRunning } from './rejection.ts';

const MAX_LISTED = 100;

function drop(run: Run, wait: Wait): void {
  if (wait.kind !== 'child') return run.emit({ type: CANCELLATIONS[wait.kind], ...about(wait) });
  const node = run.process.nodes.get(wait.elementId);
  const policy = node?.kind === 'callActivity' && node.parentClose !== 'terminate' && { policy: node.parentClose };
  run.emit({ type: 'ChildCanceled', ...about(wait), workflowId: wait.workflowId, ...policy });
}

function reportEffects(run: Run): void {
  const effects = standingEffects(run.state);
  if (effects.length === 0 && !run.state.callsWithEffects?.length) return;
  run.emit({
    type: 'OwnerNotified',
    elementId: run.process.id,
    reason: 'effectsStanding',
    owner: ownerOfProcess(run.process),
    message:
      'The workflow was terminated by force, and left its effects standing, and those of the workflows that it called. ' +
      'Check whether they should be undone.',
    effects: effects
      .slice(0, MAX_LISTED)
      .map(({ elementId, operationKey, state }) => ({ elementId, operationKey, state })),
  });
}

/**
 * Ends an instance on which an ordinary terminate throws. It runs no element's behaviour and no expression, and leaves
 * the activations as they are, since the fault may lie in any of those.
 */
export function terminateByForce(run: Run): void {
  requireRunning(run.state);
  for (const { effect } of Object.values(run.state.activations)) if (effect !== undefined) interruptEffect(run, effect);
  for (const wait of Object.values(run.state.waits)) drop(run, wait);
  reportEffects(run);
  run.emit({ type: 'InstanceEnded', status: 'terminated' });
}
