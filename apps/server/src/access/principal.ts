import type { Role } from '@millrace/api';
import { must } from '../support/collections.ts';

/** Someone with an account. Usernames and the names of groups are in lower case. */
export interface Member {
  username: string;
  name: string;
  roles: readonly Role[];
  /** With `operators`, for an operator or an administrator. */
  groups: readonly string[];
}

export interface SignedIn extends Member {
  sessionId: string;
  /** They came by a link, and may choose a password without giving the old one. */
  needsPassword: boolean;
  /** Who opened the demo's link, if this session began with it. */
  demoHost: string | undefined;
  /** Who is away now, and has named them as the substitute. */
  standsInFor: readonly Member[];
}

/** Whoever sent a request: a person, or a program with a key. */
export interface Principal {
  /** A username, or `key:ID`. */
  id: string;
  /** As the history records it. */
  name: string;
  roles: readonly Role[];
  /** Null for all namespaces. */
  namespaceId: number | null;
  person?: SignedIn;
  /** For a key: who made it, or made the key that made it. */
  madeBy?: string;
}

/** An administrator has every role. */
export const hasRole = ({ roles }: Pick<Principal, 'roles'>, wanted: readonly Role[]): boolean =>
  roles.some((role) => role === 'admin' || wanted.includes(role));

/** The person who answers for a credential. Nobody does for a key that the server made, or was started with. */
export const personBehind = ({ person, madeBy }: Principal): string | null => person?.username ?? madeBy ?? null;

/** For a route that the gate opens to people only. */
export const personOf = ({ person }: Principal): SignedIn => must(person, 'person who has signed in');
