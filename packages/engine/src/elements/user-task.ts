import type { UserTask } from '@millrace/bpmn';
import { askedAgainAt } from '../approvals/granting.ts';
import { getWait } from '../evolve/waits.ts';
import type { Behaviour, Progression } from '../run/behaviour.ts';
import type { Run } from '../run/run.ts';
import type { Activation } from '../state/activation.ts';
import { isEmpty } from '../state/records.ts';
import type { FormRef, TaskFacts } from '../state/waits.ts';
import { audienceOf, scheduleOf } from '../tasks/assignment.ts';
import { armDates } from '../tasks/dates.ts';
import { valuesAt } from '../tasks/evidence.ts';
import { excludedFrom } from '../tasks/four-eyes.ts';
import { labelCase, labelOfTask } from '../tasks/labels.ts';
import { mapEvidenceAfterListeners } from '../tasks/mapped-evidence.ts';
import { notDeployed } from './binding.ts';

/** A generated form in its place would show and accept what the modeller never meant to, so a missing one parks. */
export function formOf({ context, state }: Run, { id, form }: UserTask): FormRef | undefined {
  if (!form) return undefined;
  const found = context.findForm({ ...form, deploymentKey: state.identity.definition.deploymentKey });
  if (!found) throw notDeployed(id, 'form', form.id, form.binding);
  return found;
}

function approvalOf(run: Run, step: Activation, { approval }: UserTask): TaskFacts['approval'] {
  if (!approval) return undefined;
  const { evidence, expiresAfterMs } = approval;
  const askedAgain = askedAgainAt(run, step)?.reason;
  return { evidence, ...(expiresAfterMs !== undefined && { expiresAfterMs }), ...(askedAgain && { askedAgain }) };
}

export const userTask: Behaviour<UserTask> = {
  work(run, step, node): Progression {
    const { id, name, headers } = node;
    mapEvidenceAfterListeners(run, step, node);
    const form = formOf(run, node);
    const audience = audienceOf(run, step, node, excludedFrom(run, step));
    const schedule = scheduleOf(run, step, node);
    const approval = approvalOf(run, step, node);
    labelCase(run);
    const owner = run.newWait(step);
    run.emit({
      type: 'TaskCreated',
      ...owner,
      name: name ?? id,
      revision: 1,
      ...(!isEmpty(headers) && { headers }),
      ...audience,
      ...schedule,
      ...(form && { form }),
      ...labelOfTask(run, step, node),
      ...(approval && { approval, evidence: valuesAt(run.state, step, approval.evidence) }),
    });
    armDates(run, getWait(run.state, 'task', owner.serial));
    return 'waiting';
  },
};
