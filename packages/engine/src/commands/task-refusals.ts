import type { Actor, Who } from '../state/people.ts';
import type { TaskWait } from '../state/waits.ts';
import { isExcluded, partsIn, rightsOn, whoOf, type Rights } from '../tasks/rights.ts';
import { notFound, Rejected } from './rejection.ts';

type Act = Exclude<keyof Rights, 'see' | 'onBehalfOf'>;

const NOT_FOR_THEM: Record<Act, string> = {
  claim: 'Only a candidate can claim this task. Reassign it instead.',
  release: 'This task has no candidates to go back to. Delegate it, or have an operator reassign it.',
  reassign:
    'Only whoever answers for this task can reassign it, and only to a candidate. Release or delegate it instead.',
  delegate: 'Only whoever answers for this task can delegate it. Release or reassign it instead.',
  schedule: 'Only whoever works on this task, or an operator, can change its dates and priority.',
  complete: 'Only a candidate of this task, or whoever holds it, can complete it. Reassign it first.',
};

function refusal(task: TaskWait, actor: Actor, act: Act): Rejected {
  const unbarred = rightsOn({ ...task, excluded: [] }, actor);
  const isDeciding = act === 'claim' || act === 'complete';
  const { see } = rightsOn(task, actor);
  if (!unbarred.see) return notFound('task');
  if (!see || unbarred[act] || (isDeciding && isExcluded(task, actor.id))) {
    const who = isExcluded(task, actor.id) ? 'You took part' : 'The person for whom you stand in took part';
    const message = `${who} in another step of this case, and this one needs a second pair of eyes. Leave it to someone else.`;
    return new Rejected('forbidden', 'FOUR_EYES', message);
  }
  const { holder, delegator, candidate } = partsIn(task, actor);
  if (
    task.assignee !== undefined &&
    !holder &&
    (delegator ? isDeciding : candidate && !(act === 'release' && actor.supervises))
  ) {
    const next = delegator ? 'Release it to take it back.' : 'Leave it to them, or ask them to release it.';
    return new Rejected('conflict', 'TASK_CLAIMED', `${task.assignee} has this task. ${next}`);
  }
  return new Rejected('forbidden', 'FORBIDDEN', NOT_FOR_THEM[act]);
}

/** Who is recorded as doing it. Throws if they may not. */
export function permit(task: TaskWait, actor: Actor, act: Act): Who {
  const rights = rightsOn(task, actor);
  if (!rights[act]) throw refusal(task, actor, act);
  return whoOf(actor, rights.onBehalfOf);
}

export function unfitRecipient(task: TaskWait, to: Actor): Rejected {
  if (isExcluded(task, to.id)) {
    const message = `${to.name} took part in another step of this case, and may not do this one too. Choose someone else.`;
    return new Rejected('forbidden', 'FOUR_EYES', message);
  }
  return new Rejected(
    'forbidden',
    'FORBIDDEN',
    `${to.name} is not a candidate for this task. Choose one, or delegate it.`,
  );
}
