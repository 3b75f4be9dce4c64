import { z } from 'zod';
import { empty, name } from './common.ts';
import { person } from './people.ts';
import { ROLES, type Route } from './route.ts';

const roles = z.array(z.enum(ROLES));

const session = person.extend({
  namespace: z.string(),
  roles,
  groups: z.array(z.string()),
  standsInFor: z.array(person).meta({ description: 'Who is away now, and has named them as the substitute' }),
  needsPassword: z.boolean().meta({ description: 'They came by a one-time link, and may choose a password' }),
  personas: z.array(person.extend({ roles })).meta({ description: 'In the demo, whom this session may switch to' }),
});
export type Session = z.infer<typeof session>;

export const sessionRoutes = {
  getSession: {
    method: 'GET',
    path: '/session',
    summary: 'Say who is signed in',
    roles: ROLES,
    caller: 'person',
    response: session,
  },
  signIn: {
    method: 'POST',
    path: '/session',
    summary: 'Sign in with a password. The answer sets the session cookie',
    roles: [],
    caller: 'anyone',
    body: z.strictObject({ username: name, password: z.string().min(1).max(1024) }),
    response: session,
  },
  signInByLink: {
    method: 'POST',
    path: '/session:link',
    summary: 'Sign in with the token of a one-time link',
    roles: [],
    caller: 'anyone',
    body: z.strictObject({ token: name }),
    response: session,
  },
  signOut: {
    method: 'POST',
    path: '/session:end',
    summary: 'Sign out',
    roles: ROLES,
    caller: 'person',
    response: empty,
  },
  switchPersona: {
    method: 'POST',
    path: '/session:switch',
    summary: "Go on as another of the demo's people",
    roles: ROLES,
    caller: 'person',
    body: z.strictObject({ username: name }),
    response: session,
  },
} as const satisfies Record<string, Route>;
