import { z } from 'zod';
import { empty, key, MAX_PAGE_SIZE, page, time } from './common.ts';
import { person } from './people.ts';
import { ROLES, type Route } from './route.ts';

/** It has no colon, so it is never taken for the `key:ID` of an API key. */
const username = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z0-9][\w.@+-]{0,99}$/, 'Use up to 100 letters, digits and . _ - + @, starting with a letter or a digit');

/** Models list groups with commas between them. */
const groupName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[\p{L}\p{N}][^,\p{C}]{0,99}$/u, 'Use up to 100 characters and no comma, starting with a letter or a digit');

const line = (max: number): z.ZodString =>
  z
    .string()
    .trim()
    .max(max)
    .regex(/^[^\p{Cc}\u202a-\u202e\u2066-\u2069]*$/u, 'Use one line, without control characters');

const email = line(254)
  .regex(/^$|^[^\s@<>",;:()\\]+@[^\s@<>",;:()\\]+$/, 'Expected one address, such as someone@example.com')
  .meta({ description: 'Empty for none' });

const password = z.string().min(1).max(1024);
const newPassword = password.meta({ description: 'At least 12 characters' });
const roles = z.array(z.enum(ROLES));
const instant = z.iso
  .datetime({ offset: true, error: 'Expected a date and time with a zone, such as 2030-07-01T00:00:00Z' })
  .regex(/^[2-8]/, 'Expected a year from 2000 on');

const absence = z.object({
  from: time,
  until: time,
  substitute: person,
  isCovered: z.boolean().meta({ description: 'False once the substitute is disabled, or has lost the role for it' }),
});
export type Absence = z.infer<typeof absence>;

const user = person.extend({
  email: z.string().nullable(),
  roles,
  groups: z.array(z.string()),
  disabled: z.boolean(),
  hasPassword: z.boolean(),
  isPersona: z.boolean().meta({ description: "One of the demo's people, who have no password and no link" }),
  absence: absence.nullable().meta({ description: 'The present one, or the one to come' }),
  createdAt: time,
  signedInAt: time.nullable(),
});
export type User = z.infer<typeof user>;

const group = z.object({ name: z.string(), description: z.string(), members: z.int() });
export type Group = z.infer<typeof group>;

const openSession = z.object({
  id: key,
  createdAt: time,
  lastSeenAt: time,
  address: z.string(),
  userAgent: z.string(),
  isCurrent: z.boolean().meta({ description: 'It is the one that made this call' }),
});
export type OpenSession = z.infer<typeof openSession>;

const signInLink = z.object({ url: z.string(), token: z.string(), expiresAt: time });
export type SignInLink = z.infer<typeof signInLink>;

const userFields = {
  name: line(100).min(1),
  email,
  roles: roles.min(1, 'Give at least one role').max(ROLES.length),
  groups: z.array(groupName).max(200).meta({ description: 'A group that does not exist yet is made' }),
  password: newPassword,
};

const absenceRequest = z.strictObject({ from: instant, until: instant, substitute: username });
const text = z.string().trim().max(100).optional();
const limit = z.coerce.number().int().min(1).max(MAX_PAGE_SIZE).optional().meta({ description: 'Defaults to 100' });
const cursor = z.string().max(200).optional().meta({ description: 'The `next` of the page before' });

const administration = {
  listUsers: {
    method: 'GET',
    path: '/users',
    summary: 'List the people of this namespace, by username',
    roles: [],
    query: z.strictObject({ text, group: groupName.optional(), role: z.enum(ROLES).optional(), limit, cursor }),
    response: page(user),
  },
  createUser: {
    method: 'POST',
    path: '/users',
    summary: 'Add a person. Without a password, they need a sign-in link',
    roles: [],
    body: z
      .strictObject({ username, ...userFields })
      .partial({ name: true, email: true, groups: true, password: true }),
    status: 201,
    response: user,
  },
  getUser: { method: 'GET', path: '/users/{username}', summary: 'Read a person', roles: [], response: user },
  updateUser: {
    method: 'POST',
    path: '/users/{username}',
    summary:
      'Change the fields given, with effect at once. A new password, or disabling, ends their sessions and links',
    roles: [],
    body: z.strictObject({ ...userFields, disabled: z.boolean() }).partial(),
    response: user,
  },
  createSignInLink: {
    method: 'POST',
    path: '/users/{username}/link',
    summary: 'Make a link that signs a person in once, and lets them choose a password',
    roles: [],
    status: 201,
    response: signInLink,
  },
  listUserSessions: {
    method: 'GET',
    path: '/users/{username}/sessions',
    summary: 'List where a person is signed in',
    roles: [],
    response: page(openSession),
  },
  endUserSessions: {
    method: 'POST',
    path: '/users/{username}/sessions:end',
    summary: 'End one session of a person. Without an id: all but the calling one, and their unused links',
    roles: [],
    body: z.strictObject({ id: key.optional() }),
    response: empty,
  },
  setUserAbsence: {
    method: 'POST',
    path: '/users/{username}/absence',
    summary: 'Say when a person is away, and who stands in',
    roles: [],
    body: absenceRequest,
    response: user,
  },
  endUserAbsence: {
    method: 'POST',
    path: '/users/{username}/absence:end',
    summary: "End or call off a person's absence",
    roles: [],
    response: user,
  },
  listGroups: { method: 'GET', path: '/groups', summary: 'List the groups', roles: [], response: page(group) },
  saveGroup: {
    method: 'POST',
    path: '/groups',
    summary: 'Make a group or change it: its description, and who joins and leaves it',
    roles: [],
    body: z.strictObject({
      name: groupName,
      description: line(200).optional(),
      add: z.array(username).max(MAX_PAGE_SIZE).optional(),
      remove: z.array(username).max(MAX_PAGE_SIZE).optional(),
    }),
    response: group,
  },
  deleteGroup: {
    method: 'POST',
    path: '/groups/{name}/delete',
    summary: 'Delete a group. Its members lose its tasks',
    roles: [],
    response: empty,
  },
} as const satisfies Record<string, Route>;

const own = { roles: ROLES, caller: 'person' } as const;

const profile = {
  getProfile: { method: 'GET', path: '/profile', summary: 'Read my account', ...own, response: user },
  changePassword: {
    method: 'POST',
    path: '/profile/password',
    summary: 'Choose my password. My other sessions and my links end',
    ...own,
    body: z.strictObject({
      current: password.optional().meta({ description: 'Not needed while the session says `needsPassword`' }),
      password: newPassword,
    }),
    response: empty,
  },
  listOwnSessions: {
    method: 'GET',
    path: '/profile/sessions',
    summary: 'List where I am signed in',
    ...own,
    response: page(openSession),
  },
  endOwnSessions: {
    method: 'POST',
    path: '/profile/sessions:end',
    summary: 'End one of my sessions. Without an id: all but this one, and my unused links',
    ...own,
    body: z.strictObject({ id: key.optional() }),
    response: empty,
  },
  setOwnAbsence: {
    method: 'POST',
    path: '/profile/absence',
    summary: 'Say when I am away, and who stands in for me',
    ...own,
    body: absenceRequest,
    response: user,
  },
  endOwnAbsence: {
    method: 'POST',
    path: '/profile/absence:end',
    summary: 'End or call off my absence',
    ...own,
    response: user,
  },
  searchSubstitutes: {
    method: 'GET',
    path: '/substitutes',
    summary: 'Find up to 20 others who can stand in: approvers, operators and administrators',
    ...own,
    query: z.strictObject({ text }),
    response: page(person),
  },
} as const satisfies Record<string, Route>;

export const accountRoutes = { ...administration, ...profile } as const;
