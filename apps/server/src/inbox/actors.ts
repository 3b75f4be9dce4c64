import type { Actor, Who } from '@millrace/engine';
import { hasRole, type Member, type Principal } from '../access/principal.ts';

/** Belonging to a group gives its work only to those whose role is to decide. */
const workingGroups = (member: Member): string[] =>
  hasRole(member, ['approver', 'operator']) ? [...member.groups] : [];

export const actorOfMember = (member: Member): Actor => ({
  id: member.username,
  name: member.name,
  groups: workingGroups(member),
});

export function actorOf(principal: Principal): Actor {
  const { id, name, person } = principal;
  if (!person) return { id, name, groups: [], isProgram: true };
  // Standing in for an approver does not make one an approver.
  const standsInFor = hasRole(person, ['approver', 'operator']) ? person.standsInFor.map(actorOfMember) : [];
  return { ...actorOfMember(person), standsInFor, ...(hasRole(person, ['operator']) && { supervises: true }) };
}

export const whoOf = ({ id, name, person }: Principal): Who => ({ id, name: person?.name ?? name });

export const isPersonId = (id: string): boolean => !id.startsWith('key:');
