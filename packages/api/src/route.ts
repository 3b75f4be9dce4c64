import type { z } from 'zod';

export const ROLES = ['admin', 'operator', 'analyst', 'approver', 'requester', 'worker', 'viewer'] as const;
export type Role = (typeof ROLES)[number];

/** One call of the API. The server, the SDK and the OpenAPI document are all made from these. */
export interface Route {
  method: 'GET' | 'POST';
  /** With `{placeholders}`. It is under `/v1/namespaces/{namespace}`, or under `/v1` if the route is `global`. */
  path: string;
  /** Belongs to no namespace, so only a key for all namespaces may call it. */
  global?: true;
  summary: string;
  /** Who may call it, besides `admin`. */
  roles: readonly Role[];
  /** Further roles that may call it when a person has signed in. They reach only what is assigned to them. */
  personRoles?: readonly Role[];
  /** `person`: only someone who has signed in. `anyone`: it is how one signs in. Otherwise a person or a key. */
  caller?: 'person' | 'anyone';
  /** It takes a file as its body, or answers with a file or with server-sent events rather than JSON. */
  stream?: 'upload' | 'download' | 'events';
  /** Whether it stores its answer under an `Idempotency-Key`. */
  idempotent?: true;
  /** It adds work, so it is the first to be refused under overload. */
  startsWork?: true;
  /** Whether it also takes `multipart/form-data`, a part for each file. */
  multipart?: true;
  /** Its JSON holds the text of files, so it may be as large as a deployment. */
  carriesFiles?: true;
  query?: z.ZodObject;
  body?: z.ZodType;
  status?: 201;
  response: z.ZodType;
}

export const fullPath = (route: Route): string => `/v1${route.global ? '' : '/namespaces/{namespace}'}${route.path}`;

/** Those who may look at instances and their data. */
export const READERS = ['operator', 'analyst', 'worker', 'viewer'] as const;

/** Those who have an inbox. Only approvers and operators get the work of their groups. */
export const INBOX_ROLES = ['approver', 'operator', 'analyst', 'requester'] as const;

/** Those who may send messages to instances. */
export const SENDERS = ['operator', 'analyst', 'worker'] as const;

/** A key with one of these roles serves a whole application. A person with it reaches only what is their own. */
const NARROW_ROLES: readonly Role[] = ['approver', 'requester'];

/** Who may call it after signing in, besides `admin`. */
export function rolesOfPeople({ roles, personRoles = [], caller }: Route): readonly Role[] {
  return [...roles.filter((role) => caller === 'person' || !NARROW_ROLES.includes(role)), ...personRoles];
}
