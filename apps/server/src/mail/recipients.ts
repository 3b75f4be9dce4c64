import { INBOX_ROLES, type Role } from '@millrace/api';
import type { Actor } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import { Directory, type Account } from '../accounts/directory.ts';
import { hasRole, type Member } from '../access/principal.ts';
import { actorOfMember } from '../inbox/actors.ts';
import { groupTag, isFor, userTags, type Audience } from '../inbox/audience.ts';
import { distinct } from '../support/collections.ts';
import { sectionOf, type Section } from './news.ts';
import type { Topic } from './topics.ts';

export interface Recipient extends Member {
  email: string;
  /** Who is away, and has named them as the substitute. */
  standsInFor: Member[];
}

/** The directory wants a limit, and nobody may be left out. */
const EVERYONE = 2 ** 31 - 1;

const audienceOf = ({ to }: Topic): Audience => ({
  to: [...userTags(...to.usernames), ...to.groups.map(groupTag)],
  barred: userTags(...to.excluded),
});

const ROLES: Partial<Record<Section, Role[]>> = { requests: ['requester'], operations: ['operator'] };

const isOwn = (topic: Topic, member: Member): boolean =>
  hasRole(member, ROLES[sectionOf(topic.news)] ?? INBOX_ROLES) && isFor(audienceOf(topic), actorOfMember(member));

/** As whom they are told, by the inbox's own rule. Nothing if it is not, or no longer, theirs. */
export function capacityFor(topic: Topic, recipient: Recipient): { standsInFor?: string } | undefined {
  if (recipient.standsInFor.some(({ username }) => username === topic.to.notFor)) return undefined;
  if (isOwn(topic, recipient)) return {};
  const section = sectionOf(topic.news);
  if (section === 'requests' || section === 'operations') return undefined;
  const standingIn = (away: Member): Actor => ({ ...actorOfMember(recipient), standsInFor: [actorOfMember(away)] });
  const absent = recipient.standsInFor.find((away) => isFor(audienceOf(topic), standingIn(away)));
  if (absent) return { standsInFor: absent.name };
  return section === 'parked' && hasRole(recipient, ['operator']) ? {} : undefined;
}

@Injectable()
export class Recipients {
  constructor(private readonly directory: Directory) {}

  /** The usernames of those to write to. `capacityFor` has the last word, when each mail is written. */
  async of(namespaceId: number, topic: Topic): Promise<string[]> {
    const section = sectionOf(topic.news);
    const { usernames, groups } = topic.to;
    const named = await this.directory.search(namespaceId, { usernames, groups, limit: EVERYONE });
    let people = named.filter((account) => isOwn(topic, account));
    // A parked instance must reach someone.
    if (section === 'parked' && people.length === 0) people = await this.operators(namespaceId);
    const absent = section === 'requests' ? [] : people.map(({ username }) => username);
    const substitutes = await this.directory.substitutesOf(namespaceId, absent);
    return distinct(
      [...people, ...substitutes.values()]
        .filter(({ username, email }) => email !== null && username !== topic.news.by?.id)
        .map(({ username }) => username),
    );
  }

  async find(namespaceId: number, username: string): Promise<Recipient | undefined> {
    const account = (await this.directory.find(namespaceId, [username])).get(username);
    if (!account?.email || account.disabled) return undefined;
    return { ...account, email: account.email, standsInFor: await this.directory.absentFor(namespaceId, username) };
  }

  private operators(namespaceId: number): Promise<Account[]> {
    return this.directory.search(namespaceId, { roles: ['operator'], limit: EVERYONE });
  }
}
