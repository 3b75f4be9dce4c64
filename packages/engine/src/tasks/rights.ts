import type { Actor, Person, Who } from '../state/people.ts';
import type { IncidentWait, TaskWait } from '../state/waits.ts';

export interface Rights {
  see: boolean;
  claim: boolean;
  release: boolean;
  reassign: boolean;
  delegate: boolean;
  schedule: boolean;
  complete: boolean;
  /** For whom they would act: as a substitute, or as a delegate. */
  onBehalfOf?: Person;
}

export type Audience = Pick<TaskWait, 'assignee' | 'delegatedBy' | 'candidateUsers' | 'candidateGroups' | 'excluded'>;

export const personOf = ({ id, name }: Person): Person => ({ id, name });

export const whoOf = (actor: Actor, onBehalfOf?: Person): Who => ({
  ...personOf(actor),
  ...(onBehalfOf && onBehalfOf.id !== actor.id && { for: personOf(onBehalfOf) }),
});

export const isExcluded = ({ excluded }: Audience, id: string | undefined): boolean =>
  id !== undefined && excluded !== undefined && excluded.includes(id);

export const hasCandidates = (task: Audience): boolean =>
  (task.candidateGroups ?? []).length > 0 || (task.candidateUsers ?? []).some((id) => !isExcluded(task, id));

const isCandidate = ({ candidateUsers = [], candidateGroups = [] }: Audience, { id, groups }: Actor): boolean =>
  candidateUsers.includes(id) || groups.some((group) => candidateGroups.includes(group.toLowerCase()));

/** As themselves first, then as each of those for whom they stand in. */
const capacitiesOf = (actor: Actor): Actor[] => [actor, ...(actor.standsInFor ?? [])];

/** In which capacity, if any, someone has each part in a task. */
export function partsIn(task: Audience, actor: Actor): Record<'holder' | 'delegator' | 'candidate', Actor | undefined> {
  const capacities = isExcluded(task, actor.id) ? [] : capacitiesOf(actor).filter(({ id }) => !isExcluded(task, id));
  return {
    holder: capacities.find(({ id }) => id === task.assignee),
    delegator: capacities.find(({ id }) => id === task.delegatedBy?.id),
    candidate: capacities.find((capacity) => isCandidate(task, capacity)),
  };
}

/** All that anyone may do with a task is decided here. */
export function rightsOn(task: Audience, actor: Actor): Rights {
  const { holder, delegator, candidate } = partsIn(task, actor);
  const taker = task.assignee === undefined ? candidate : undefined;
  const decider = holder ?? taker;
  // A delegate decides, or gives the task back. Passing it on is for the one who answers for it.
  const answerable = task.delegatedBy ? delegator : decider;
  const supervises = actor.supervises === true;
  const isInvolved = (decider ?? delegator) !== undefined;
  const hasWayBack = task.delegatedBy !== undefined || hasCandidates(task);
  const principal = holder && task.delegatedBy ? task.delegatedBy : (decider ?? delegator);
  return {
    see: supervises || actor.isProgram === true || isInvolved || candidate !== undefined,
    claim: taker !== undefined,
    release: task.assignee !== undefined && hasWayBack && (supervises || isInvolved),
    reassign: supervises || (answerable !== undefined && hasCandidates(task)),
    delegate: answerable !== undefined,
    schedule: supervises || isInvolved,
    complete: actor.isProgram ? !isExcluded(task, actor.id) : decider !== undefined,
    ...(principal && principal.id !== actor.id && { onBehalfOf: personOf(principal) }),
  };
}

/** A supervisor may reassign a task to anyone to whom it could be delegated. */
export const mayReceive = (task: Audience, to: Actor, how: 'reassign' | 'delegate'): boolean =>
  !to.isProgram && !isExcluded(task, to.id) && (how === 'delegate' || isCandidate(task, to));

/** Who would be recorded as resolving an incident. Nothing if it is not theirs. */
export function resolverOf({ owner }: Pick<IncidentWait, 'owner'>, actor: Actor): Who | undefined {
  if (actor.supervises ?? actor.isProgram) return whoOf(actor);
  const member = capacitiesOf(actor).find(({ groups }) =>
    groups.some((group) => group.toLowerCase() === owner.toLowerCase()),
  );
  return member && whoOf(actor, member);
}
