import type { Actor, Mender, Who } from '@millrace/engine';
import { hasRole, personBehind, type Member, type Principal } from '../access/principal.ts';

/** Belonging to a group gives its work only to those whose role is to decide. */
const workingGroups = (member: Member): string[] =>
  hasRole(member, ['approver', 'operator']) ? [...member.groups] : [];

export const actorOfMember = (member: Member): Actor => ({
  id: member.username,
  name: member.name,
  groups: workingGroups(member),
});

export function actorOf(principal: Principal): Actor {
  const { person } = principal;
  if (!person) return { ...menderOf(principal), groups: [], isProgram: true };
  // Standing in for an approver does not make one an approver.
  const standsInFor = hasRole(person, ['approver', 'operator']) ? person.standsInFor.map(actorOfMember) : [];
  return { ...actorOfMember(person), standsInFor, ...(hasRole(person, ['operator']) && { supervises: true }) };
}

export const whoOf = ({ id, name, person }: Principal): Who => ({ id, name: person?.name ?? name });

export const menderOf = (principal: Principal): Mender => ({
  ...whoOf(principal),
  madeBy: personBehind(principal) ?? undefined,
});

export const isPersonId = (id: string): boolean => !id.startsWith('key:');
