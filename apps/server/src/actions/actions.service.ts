import type { ActionPreview, ActionResult, InstanceAction } from '@millrace/api';
import { GUARDED, type Address } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import type { Namespace } from '../access/namespace.ts';
import type { Principal } from '../access/principal.ts';
import { auditOf } from '../audit/record.ts';
import { unknownKey, unknownWorkflow } from '../http/api-error.ts';
import { outcomeOf, type Receipt } from '../receipts/receipt.ts';
import { isKey, splitKey } from '../storage/keys.ts';
import type { Request, WorkOrder } from '../write-path/orders.ts';
import { Writer } from '../write-path/writer.ts';
import { aftermathOf, guardsPassed } from './aftermath.ts';
import { detailsOf } from './audit-details.ts';
import { perform } from './perform.ts';
import type { Scene } from './scene.ts';

export interface Operator {
  namespace: Namespace;
  principal: Principal;
  receipt?: Receipt | undefined;
}

/** An executionId; or a workflow's latest run, unless another is named. */
export type Target = string | { workflowId: string; executionId?: string };

function addressOf(namespace: Namespace, target: Target): Address {
  if (typeof target !== 'string' && target.executionId === undefined) return { workflowId: target.workflowId };
  const instanceKey = typeof target === 'string' ? target : (target.executionId ?? '');
  if (isKey(instanceKey) && namespace.partitions.includes(splitKey(instanceKey).partition)) return { instanceKey };
  throw unknownKey('instance');
}

function requestTo(
  { namespace, principal }: Operator,
  target: Target,
  work: (scene: Scene) => Promise<object>,
): Request {
  const carryOut: WorkOrder['carryOut'] = (decider, copy, request) => {
    if (typeof target !== 'string' && target.workflowId !== copy.workflowId)
      throw unknownWorkflow(target.workflowId, target.executionId);
    return work({ decider, copy, request, principal });
  };
  return {
    namespace,
    by: principal.name,
    order: { kind: 'work', to: addressOf(namespace, target), mends: true, carryOut },
  };
}

async function rehearse(scene: Scene, action: InstanceAction): Promise<ActionPreview> {
  const outcome = await outcomeOf(() => perform(scene, action));
  if ('value' in outcome) {
    const { successor = scene.copy, reset = null } = outcome.value ?? {};
    const after = await aftermathOf(scene.decider, successor);
    return { possible: true, refusal: null, guards: guardsPassed(scene.decider, successor), after, reset };
  }
  const { code, detail } = outcome.refusal;
  const refused = { possible: false, refusal: { code, detail } };
  if (code !== GUARDED || scene.passesGuards) return { ...refused, guards: [], after: null, reset: null };
  const unguarded = await rehearse({ ...scene, passesGuards: true }, action);
  return unguarded.possible ? { ...unguarded, ...refused } : unguarded;
}

/** Every way to mend an instance, for one call or for a bulk operation. */
@Injectable()
export class Actions {
  constructor(private readonly writer: Writer) {}

  /** One request of the write path, with its audit entry. It is answered with an `ActionResult`. */
  requestFor(operator: Operator, target: Target, action: InstanceAction, reason: string): Request {
    const request = requestTo(operator, target, async (scene): Promise<ActionResult> => {
      const { successor = scene.copy } = (await perform(scene, action)) ?? {};
      return { executionId: successor.key };
    });
    const audit = auditOf(operator.principal, `instance.${action.type}`, detailsOf(action));
    return { ...request, reason, receipt: operator.receipt, audit };
  }

  async perform(operator: Operator, target: Target, action: InstanceAction, reason: string): Promise<ActionResult> {
    return this.writer.submit(this.requestFor(operator, target, action, reason));
  }

  /** Decides the action as `perform` would, and writes nothing. It throws only if there is no such instance. */
  async preview(operator: Operator, target: Target, action: InstanceAction): Promise<ActionPreview> {
    return this.writer.rehearse(requestTo(operator, target, (scene) => rehearse(scene, action)));
  }
}
