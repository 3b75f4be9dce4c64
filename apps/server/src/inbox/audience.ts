import type { Actor, TaskFacts } from '@millrace/engine';
import type { Bind } from '../database/query.ts';
import { storable } from '../database/storable.ts';

// The engine's `rightsOn` decides who may do what. Lists and live events need the same answer from rows alone, so a row
// names people and groups by tags.

/** Something is for whoever has one of the tags in `to`, unless they have one in `barred`. */
export interface Audience {
  to: string[];
  barred: string[];
}

/** Operators hand work out, so they may look at all of it. */
export const SUPERVISORS = '*';

/** News of a project is for everyone who may open the modeller. */
export const MODELLERS = 'r:analyst';

export const userTag = (username: string): string => `u:${storable(username)}`;
export const groupTag = (group: string): string => `g:${storable(group.toLowerCase())}`;
export const groupsIn = (tags: string[]): string[] =>
  tags.filter((tag) => tag.startsWith('g:')).map((tag) => tag.slice(2));

export const userTags = (...usernames: (string | null | undefined)[]): string[] =>
  usernames.flatMap((username) => (username == null ? [] : userTag(username)));

export const candidateTags = ({ candidateUsers = [], candidateGroups = [] }: Partial<TaskFacts>): string[] => [
  ...candidateUsers.map(userTag),
  ...candidateGroups.map(groupTag),
];

type Capacity = Pick<Actor, 'id' | 'groups'>;

/** As themselves, and as each of those for whom they stand in. */
const capacitiesOf = (actor: Actor): Capacity[] => [actor, ...(actor.standsInFor ?? [])];
const tagsOf = ({ id, groups }: Capacity): string[] => [userTag(id), ...groups.map(groupTag)];

export const groupTagsOf = (actor: Actor): string[] =>
  capacitiesOf(actor).flatMap(({ groups }) => groups.map(groupTag));

export function isFor({ to, barred }: Audience, actor: Actor): boolean {
  if (actor.supervises && to.includes(SUPERVISORS)) return true;
  const isFree = ({ id }: Capacity): boolean => !barred.includes(userTag(id));
  return isFree(actor) && capacitiesOf(actor).some((one) => isFree(one) && tagsOf(one).some((tag) => to.includes(tag)));
}

function inSomeCapacity(actor: Actor, bind: Bind, condition: (capacity: Capacity) => string): string {
  const isFree = ({ id }: Capacity): string => `NOT barred ? ${bind(userTag(id))}`;
  const ways = capacitiesOf(actor).map((one) =>
    one === actor ? condition(one) : `${condition(one)} AND ${isFree(one)}`,
  );
  return `(${ways.join(' OR ')}) AND ${isFree(actor)}`;
}

/** Conditions on the table `task`. */
export const tasksWhere = {
  heldBy: (actor: Actor, bind: Bind): string =>
    inSomeCapacity(actor, bind, ({ id }) => `(assignee = ${bind(id)} OR delegated_by = ${bind(id)})`),
  offeredTo: (actor: Actor, bind: Bind): string =>
    `assignee IS NULL AND ${inSomeCapacity(actor, bind, (one) => `candidates ?| ${bind(tagsOf(one))}::text[]`)}`,
};
