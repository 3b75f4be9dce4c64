import type { Process } from '@millrace/bpmn';
import { startTriggersOf } from '@millrace/engine';
import type { EntityManager } from 'typeorm';
import { encode } from '../storage/codec.ts';
import { chunksOf } from '../support/collections.ts';
import { StartTriggerEntity } from './entities.ts';

/** A statement takes at most 65,535 parameters. */
const ROWS_PER_STATEMENT = 1000;

/**
 * Puts the start events of this version in the place of the process's present ones.
 *
 * A timer that is overdue, as when starts are stopped, stays so if this version has it too. It keeps its key, so it
 * starts one workflow even if it is ringing now. A release may go back to a version whose date has had its turn, so only
 * a deployment arms one in the past.
 */
export async function armStartTriggers(
  manager: EntityManager,
  namespaceId: number,
  process: Process,
  definitionKey: string,
  now: number,
  cause: 'deployment' | 'release',
): Promise<void> {
  const owner = { namespaceId, processId: process.id };
  const present = await manager.find(StartTriggerEntity, { where: owner, lock: { mode: 'pessimistic_write' } });
  const overdue = present.filter(({ dueAt }) => dueAt !== null && dueAt.getTime() <= now);
  const added: Partial<StartTriggerEntity>[] = [];
  const kept: string[] = [];
  for (const trigger of startTriggersOf(process, now)) {
    const { elementId, kind } = trigger;
    if (trigger.kind !== 'timer') {
      added.push({ ...owner, definitionKey, elementId, kind, name: trigger.name });
      continue;
    }
    const { dueAt } = trigger.schedule;
    const cycle = trigger.schedule.cycle ? encode('value', trigger.schedule.cycle) : null;
    const missed = overdue.find((one) => one.elementId === elementId && !kept.includes(one.key));
    if (missed && (cycle || dueAt <= now)) {
      kept.push(missed.key);
      await manager.update(StartTriggerEntity, { key: missed.key }, { definitionKey, cycle });
    } else if (cause === 'deployment' || dueAt >= now) {
      added.push({ ...owner, definitionKey, elementId, kind, dueAt: new Date(dueAt), cycle });
    }
  }
  const gone = present.map(({ key }) => key).filter((key) => !kept.includes(key));
  for (const some of chunksOf(gone, ROWS_PER_STATEMENT)) await manager.delete(StartTriggerEntity, some);
  for (const some of chunksOf(added, ROWS_PER_STATEMENT)) await manager.insert(StartTriggerEntity, some);
}
