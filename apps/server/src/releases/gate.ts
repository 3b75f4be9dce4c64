import type { InstanceCommand } from '@millrace/engine';
import type { InstanceCopy } from '../instances/instance-copy.ts';
import type { Decider } from '../write-path/decider.ts';
import { ENGINE, type Request } from '../write-path/orders.ts';
import { refusalWhileSuspended } from './controls.ts';

/** Everything else reports what has happened elsewhere, and must not be lost, or is an operator's mending. */
export const waitsForResumption = ({ type }: InstanceCommand, { by, audit }: Request): boolean =>
  type === 'CompleteTask' || (type === 'FireTimer' && by === ENGINE && !audit);

export async function refuseIfSuspended(decider: Decider, copy: InstanceCopy): Promise<void> {
  const definition = await copy.read(decider.sql, (state) => state.status === 'running' && state.identity.definition);
  if (!definition) return;
  const refusal = refusalWhileSuspended(
    decider.catalogOf(copy.namespaceId).controlOf(definition.processId),
    definition,
  );
  if (refusal) throw refusal;
}
