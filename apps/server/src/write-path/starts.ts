import type { Started } from '@millrace/api';
import type { DefinitionRef } from '@millrace/engine';
import { auditOf } from '../audit/record.ts';
import { refOf } from '../deployments/catalog.ts';
import { conflict, notFound } from '../http/api-error.ts';
import type { Decider } from './decider.ts';
import type { Request, StartOrder } from './orders.ts';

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

export async function startInstance(decider: Decider, request: Request<StartOrder>): Promise<Started> {
  const { namespace, order } = request;
  const { kind: _kind, idPolicy: _policy, variables, startEventId, ...named } = order;
  const { workflowId } = order;
  const definition = await definitionFor(decider, request);
  const previous = decider.set.find(namespace.id, { workflowId });
  const before = await previous?.read(decider.sql, ({ status, identity }) => ({ status, run: identity.run }));
  if (before) checkIdPolicy(order, before.status);

  const identity = { namespace: namespace.name, ...named, run: (before?.run ?? 0) + 1, definition };
  // The new run goes first, so that the old one is not ended for a start that is refused.
  const copy = await decider.start(namespace.id, { type: 'Start', identity, variables, startEventId }, request);
  if (previous && before?.status === 'running') {
    const audit = order.starter && auditOf(order.starter, 'instance.terminate', { replacedBy: copy.key });
    await decider.apply(previous, { type: 'Terminate' }, { by: request.by, reason: 'Replaced by a new run', audit });
  }
  return { workflowId, executionId: copy.key, status: await copy.read(decider.sql, ({ status }) => status) };
}
