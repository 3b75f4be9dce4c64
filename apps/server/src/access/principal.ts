import type { Role } from '@millrace/api';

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
}

/** An administrator has every role. */
export const hasRole = ({ roles }: Pick<Principal, 'roles'>, wanted: readonly Role[]): boolean =>
  roles.some((role) => role === 'admin' || wanted.includes(role));
