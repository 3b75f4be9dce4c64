import type { Started } from '@millrace/api';
import type { DefinitionRef } from '@millrace/engine';
import { refOf } from '../deployments/catalog.ts';
import { conflict, notFound } from '../http/api-error.ts';
import { InstanceCopy } from '../instances/instance-copy.ts';
import type { Decider } from './decider.ts';
import type { Request, StartOrder } from './orders.ts';
import type { WorkingSet } from './working-set.ts';

async function definitionFor(decider: Decider, { namespace, order }: Request<StartOrder>): Promise<DefinitionRef> {
  const wanted = order.definition;
  if ('key' in wanted) return wanted;
  const found = await decider.catalogOf(namespace.id).find(decider.sql, 'process', wanted);
  if (found) return refOf(found);
  const what = `${wanted.version === undefined ? 'No' : `No version ${wanted.version} of a`} process "${wanted.id}"`;
  throw notFound(
    'PROCESS_NOT_FOUND',
    `${what} is deployed in the namespace "${namespace.name}". Check the id, or deploy its diagram.`,
  );
}

function checkIdPolicy({ workflowId, idPolicy }: StartOrder, status: string): void {
  if (idPolicy === 'terminateRunning' || (idPolicy === 'allowAfterClose' && status !== 'running')) return;
  const policy = status === 'running' ? 'terminateRunning' : 'allowAfterClose';
  throw conflict(
    'WORKFLOW_EXISTS',
    `The workflow "${workflowId}" exists already, and is ${status}. Choose another id, or set idPolicy to "${policy}".`,
  );
}

export async function startInstance(
  decider: Decider,
  set: WorkingSet,
  request: Request<StartOrder>,
  place: { key: string; partition: number },
): Promise<Started> {
  const { namespace, order } = request;
  const { workflowId, taskQueue, variables, startEventId, caller, startKey } = order;
  const definition = await definitionFor(decider, request);
  const previous = set.find(namespace.id, { workflowId });
  const before = await previous?.read(decider.sql, ({ status, identity }) => ({ status, run: identity.run }));
  if (before) checkIdPolicy(order, before.status);

  const identity = {
    namespace: namespace.name,
    workflowId,
    run: (before?.run ?? 0) + 1,
    definition,
    taskQueue,
    ...(caller && { caller }),
    ...(startKey !== undefined && { startKey }),
  };
  const copy = new InstanceCopy(place.key, place.partition, namespace.id, workflowId);
  // The new run goes first, so that the old one is not ended for a start that is refused.
  await decider.apply(copy, { type: 'Start', identity, variables, startEventId }, request);
  try {
    if (previous && before?.status === 'running') {
      await decider.apply(previous, { type: 'Terminate' }, { ...request, reason: 'Replaced by a new run' });
    }
  } catch (error) {
    decider.changes.delete(copy.key);
    throw error;
  }
  set.add(copy);
  return { workflowId, executionId: copy.key, status: await copy.read(decider.sql, ({ status }) => status) };
}
