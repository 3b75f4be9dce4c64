import type { Started } from '@millrace/api';
import type { DefinitionRef } from '@millrace/engine';
import { auditOf } from '../audit/record.ts';
import type { Namespace } from '../access/namespace.ts';
import { refOf } from '../deployments/catalog.ts';
import { conflict, notFound, type ApiError } from '../http/api-error.ts';
import { NO_CONTROL, refusalOfStart } from '../releases/controls.ts';
import { counterpartOf } from '../releases/ways-to-start.ts';
import { SetAsideRefusal } from '../set-aside/refusal.ts';
import type { Decider } from './decider.ts';
import type { Request, StartOrder } from './orders.ts';

/** Where an instance begins. */
interface Entry {
  definition: DefinitionRef;
  startEventId?: string;
}

async function findVersion(
  decider: Decider,
  namespace: Namespace,
  id: string,
  version?: number,
): Promise<DefinitionRef> {
  const found = await decider.catalogOf(namespace.id).find(decider.sql, 'process', { id, version });
  if (found) return refOf(found);
  const what = `${version === undefined ? 'No' : `No version ${version} of a`} process "${id}"`;
  throw notFound(
    'PROCESS_NOT_FOUND',
    `${what} is deployed in the namespace "${namespace.name}". Check the id, or deploy its diagram.`,
  );
}

async function entryFor(decider: Decider, { namespace, order }: Request<StartOrder>): Promise<Entry> {
  const { definition: wanted, startEventId, workflowId } = order;
  const catalog = decider.catalogOf(namespace.id);
  if (!('key' in wanted)) {
    const version = wanted.version ?? catalog.releasedVersion(wanted.id, workflowId);
    return { definition: await findVersion(decider, namespace, wanted.id, version), startEventId };
  }
  const { processId } = wanted;
  const asked = { definition: wanted, startEventId };
  if (startEventId === undefined || catalog.controlOf(processId) === NO_CONTROL) return asked;
  // A start event fired for the version that was released then. It may be the canary's turn, or it may have been held.
  const definition = await findVersion(decider, namespace, processId, catalog.releasedVersion(processId, workflowId));
  if (definition.key === wanted.key) return asked;
  const counterpart = counterpartOf(await decider.processOf(wanted), startEventId, await decider.processOf(definition));
  return counterpart === undefined ? asked : { definition, startEventId: counterpart };
}

function checkIdPolicy({ workflowId, idPolicy }: StartOrder, status: string): void {
  if (idPolicy === 'terminateRunning' || (idPolicy === 'allowAfterClose' && status !== 'running')) return;
  const policy = status === 'running' ? 'terminateRunning' : 'allowAfterClose';
  throw conflict(
    'WORKFLOW_EXISTS',
    `The workflow "${workflowId}" exists already, and is ${status}. Choose another id, or set idPolicy to "${policy}".`,
  );
}

const existsSetAside = (workflowId: string): ApiError =>
  conflict('WORKFLOW_EXISTS', `The workflow "${workflowId}" exists already, and is set aside. Choose another id.`);

export async function startInstance(decider: Decider, request: Request<StartOrder>): Promise<Started> {
  const { namespace, order } = request;
  const { kind: _kind, idPolicy: _policy, variables, startEventId: _event, ...named } = order;
  const { workflowId } = order;
  const { definition, startEventId } = await entryFor(decider, request);
  const previous = decider.set.find(namespace.id, { workflowId });
  if (previous?.isSetAside) {
    // Whatever its status, this policy refuses for good.
    if (order.idPolicy === 'rejectDuplicate') throw existsSetAside(workflowId);
    throw new SetAsideRefusal(previous.key);
  }
  const before = await previous?.read(decider.sql, ({ status, identity }) => ({ status, run: identity.run }));
  if (before) checkIdPolicy(order, before.status);
  // A call is a step of work that has begun. Its instance must exist, so that its caller can cancel it.
  const control = decider.catalogOf(namespace.id).controlOf(definition.processId);
  const refusal = order.caller ? undefined : refusalOfStart(control, definition);
  if (refusal) throw refusal;

  const identity = { namespace: namespace.name, ...named, run: (before?.run ?? 0) + 1, definition };
  // The new run goes first, so that the old one is not ended for a start that is refused.
  const copy = await decider.start(namespace.id, { type: 'Start', identity, variables, startEventId }, request);
  if (previous && before?.status === 'running') {
    const audit = order.starter && auditOf(order.starter, 'instance.terminate', { replacedBy: copy.key });
    await decider.apply(previous, { type: 'Terminate' }, { by: request.by, reason: 'Replaced by a new run', audit });
  }
  return { workflowId, executionId: copy.key, status: await copy.read(decider.sql, ({ status }) => status) };
}
