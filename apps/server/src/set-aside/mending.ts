import type { ActionOf } from '@millrace/api';
import { resolverOf } from '@millrace/engine';
import type { Scene } from '../actions/scene.ts';
import { APPEND_AUDIT, auditRow } from '../audit/record.ts';
import { standingOf } from '../figures/measures.ts';
import { conflict, unknownKey } from '../http/api-error.ts';
import { actorOf } from '../inbox/actors.ts';
import { causeOf } from '../incidents/cause.ts';
import { foldHistoryOf, salvage, type Flawed } from '../instances/history-fold.ts';
import { InstanceFault } from '../instances/instance-fault.ts';
import { rebuild, type Source } from '../instances/rebuild.ts';
import { readSetAside, setAsideKeyOf } from './incident.ts';
import { moveBack } from './moves.ts';
import { SetAsideRefusal } from './refusal.ts';

// What operators do to an instance that is set aside. It is first rebuilt from its history, which is harmless even if
// the action is then refused. It is taken back only if the action is done. A rehearsal does both in memory only.

async function replaceState({ decider, copy }: Scene, source: Source): Promise<void> {
  if (decider.set.isLocking) await rebuild(decider, copy, source);
  else copy.adopt(source.state);
}

/** False if the instance is at fault, and nothing of the attempt is left. */
async function succeeds({ decider }: Scene, attempt: () => Promise<unknown>): Promise<boolean> {
  const bytesBefore = decider.bytes;
  try {
    await attempt();
    return true;
  } catch (error) {
    if (!(error instanceof InstanceFault) || decider.bytes > bytesBefore) throw error;
    return false;
  }
}

/** It gives the flaw of a history from which the instance cannot be rebuilt. Its stored state then stays. */
async function rebuildFromHistory(scene: Scene): Promise<Flawed | undefined> {
  const folded = await foldHistoryOf(scene.decider.sql, scene.copy);
  if ('flaw' in folded) return folded;
  await replaceState(scene, folded);
  return undefined;
}

async function makeReadable(scene: Scene): Promise<void> {
  const { decider, copy } = scene;
  const flawed = await rebuildFromHistory(scene);
  if (!flawed || (await succeeds(scene, () => copy.read(decider.sql, standingOf)))) return;
  const state = await salvage(decider.sql, copy, flawed);
  // One that has ended will do nothing more, so what is left of it is enough.
  if (state.status !== 'running') return replaceState(scene, { state });
  const next = `It cannot be rebuilt, because ${flawed.flaw}. Restore its history from a backup, or terminate it.`;
  throw new SetAsideRefusal(copy.key, next);
}

/** Each way asks less of the instance than the one before. */
async function terminate(scene: Scene): Promise<undefined> {
  const { decider, copy, request } = scene;
  const flawed = await rebuildFromHistory(scene);
  const byForce = (): Promise<unknown> => decider.apply(copy, { type: 'Terminate', byForce: true }, request);
  if (await succeeds(scene, () => decider.apply(copy, { type: 'Terminate' }, request))) return;
  if (flawed && (await succeeds(scene, byForce))) return;
  if (flawed) await replaceState(scene, { state: await salvage(decider.sql, copy, flawed) });
  await byForce();
}

async function checkRetry({ decider, copy, principal }: Scene, wanted: ActionOf<'resolve'>): Promise<void> {
  const incident = await readSetAside(decider.sql, copy.key);
  if (incident && !resolverOf(incident, actorOf(principal))) throw unknownKey('incident');
  const isAnother =
    (wanted.key !== undefined && wanted.key !== setAsideKeyOf(copy.key)) ||
    (wanted.elementId !== undefined && wanted.elementId !== incident?.elementId) ||
    (wanted.cause !== undefined &&
      wanted.cause !== (incident && causeOf(incident.elementId, copy.workflowId, incident)));
  if (isAnother) throw new SetAsideRefusal(copy.key);
  if (wanted.action === 'retry' && !wanted.effect && Object.keys(wanted.variables ?? {}).length === 0) return;
  throw conflict(
    'ACTION_NOT_POSSIBLE',
    'The incident of an instance that is set aside takes only a plain retry. To change the instance, modify it.',
  );
}

/** It records no event, so its audit entry is written here. */
async function retry(scene: Scene, wanted: ActionOf<'resolve'>): Promise<undefined> {
  const { decider, copy, request } = scene;
  await checkRetry(scene, wanted);
  await makeReadable(scene);
  if (!request.audit || !decider.set.isLocking) return;
  const subject = { kind: 'workflow', id: copy.workflowId, executionId: copy.key } as const;
  const entry = auditRow(copy.namespaceId, decider.now, { ...request.audit, subject, reason: request.reason });
  await APPEND_AUDIT.run(decider.sql, copy.partition, [entry]);
}

async function thenTakeBack<Result>({ decider, copy }: Scene, mending: Promise<Result>): Promise<Result> {
  const result = await mending;
  copy.isSetAside = false;
  if (decider.set.isLocking) decider.set.takenBack.push(await moveBack(decider.sql, copy.key));
  return result;
}

/** Does an action that needs an instance which can be read, whether that is set aside or not. */
export const mend = <Result>(scene: Scene, action: () => Promise<Result>): Promise<Result> =>
  scene.copy.isSetAside ? thenTakeBack(scene, makeReadable(scene).then(action)) : action();

export const terminateSetAside = (scene: Scene): Promise<undefined> => thenTakeBack(scene, terminate(scene));

export async function retrySetAside(scene: Scene, wanted: ActionOf<'resolve'>): Promise<undefined> {
  if (scene.copy.isSetAside) return thenTakeBack(scene, retry(scene, wanted));
  throw conflict('INCIDENT_GONE', 'This instance is not set aside any more. See where it stands now.');
}
