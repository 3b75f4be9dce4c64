import { ROLES, routes, type Role, type Route, type RouteName } from '@millrace/api';
import { beforeAll, describe, expect, it } from 'vitest';
import { Caller, tokenOf, type Parts, type Person } from '../../../../e2e/support/people.ts';
import { inLine, refusal, useNodes, type Tenant } from '../spec-support/nodes.ts';

const cluster = useNodes(1);
const allRoutes = Object.entries<Route>(routes) as [RouteName, Route][];
const guarded = allRoutes.filter(([, route]) => route.caller !== 'anyone');

let tenant: Tenant;
const keys = new Map<Role, string>();
const people = new Map<Role, Person>();

beforeAll(async () => {
  tenant = await cluster.tenant();
  for (const role of ROLES) {
    keys.set(role, (await tenant.sdk.createApiKey({ name: role, role })).key);
    people.set(role, await tenant.people.add(role, { roles: [role] }));
  }
});

const inNamespace = (namespace: string, credential: { apiKey?: string; cookie?: string }) =>
  new Caller({ url: tenant.node.url, namespace }, credential);

/** Reads only a refusal's body, since a stream of events has no end. */
async function knock(caller: Caller, name: RouteName, headers?: Parts['headers']) {
  const response = await caller.fetch(name, { id: '999999', headers });
  const isProblem = response.headers.get('content-type')?.includes('application/problem+json');
  const body = isProblem ? await response.json() : await response.body?.cancel().then(() => ({}));
  expect(body.code).not.toBe('ROUTE_NOT_FOUND');
  expect(response.status).toBeLessThan(500);
  return { status: response.status, body };
}

async function rolesAdmitted(name: RouteName, callerFor: (role: Role) => Caller | Promise<Caller>) {
  const admitted = [];
  for (const role of ROLES) {
    const { status } = await knock(await callerFor(role), name);
    expect(status).not.toBe(401);
    if (status !== 403) admitted.push(role);
  }
  return admitted;
}

const personFor = (name: RouteName, role: Role) =>
  name === 'signOut' ? tenant.people.signIn(role) : people.get(role)!;

const adminAnd = (roles: readonly Role[]) => ROLES.filter((role) => role === 'admin' || roles.includes(role));

describe.each(guarded)('%s', (name, route) => {
  it('needs a known key or session', async () => {
    for (const credential of [{}, { apiKey: 'mr_unknown' }, { cookie: 'millrace.default=unknown' }]) {
      expect(await knock(inNamespace('default', credential), name)).toMatchObject(refusal(401, 'UNAUTHENTICATED'));
    }
  });

  it('admits the keys of exactly its roles, and only in their own namespace', async () => {
    for (const namespace of ['default', 'nowhere']) {
      const outsider = inNamespace(namespace, { apiKey: keys.get('admin') });
      expect(await knock(outsider, name)).toMatchObject(refusal(403, 'FORBIDDEN'));
    }
    const admitted = await rolesAdmitted(name, (role) => inNamespace(tenant.name, { apiKey: keys.get(role) }));
    expect(admitted).toEqual(route.global || route.caller === 'person' ? [] : adminAnd(route.roles));
  });

  it("takes a session only in its own namespace, and only from Millrace's own page", async () => {
    const admin = people.get('admin')!;
    for (const namespace of ['default', 'nowhere']) {
      const outsider = inNamespace(namespace, { cookie: admin.cookie.replace(tenant.name, namespace) });
      expect(await knock(outsider, name)).toMatchObject(refusal(401, 'UNAUTHENTICATED'));
    }
    if (route.global) return;
    expect(await knock(admin, name, { 'sec-fetch-site': 'same-site' })).toMatchObject(refusal(403, 'CROSS_SITE'));
    if (route.method === 'GET') return;
    expect(await knock(admin, name, { 'x-millrace': undefined })).toMatchObject(refusal(403, 'CROSS_SITE'));
  });
});

// Switching is refused to every role outside the demo, and has its own spec.
it.each(guarded.filter(([name, route]) => !route.global && name !== 'switchPersona'))(
  '%s admits the people of exactly its roles',
  async (name, { roles, personRoles = [], caller }) => {
    const ofPeople = caller === 'person' ? roles : roles.filter((role) => role !== 'approver' && role !== 'requester');
    expect(await rolesAdmitted(name, (role) => personFor(name, role))).toEqual(adminAnd([...ofPeople, ...personRoles]));
  },
);

it("lets an approver or a requester into none of the programs' calls, but for their own tasks and incidents, and the pause", async () => {
  const both = await tenant.people.add('both', { roles: ['approver', 'requester'] });
  const reached = [];
  for (const [name] of allRoutes.filter(([, route]) => !route.caller && !route.global)) {
    if ((await knock(both, name)).status !== 403) reached.push(name);
  }
  expect(reached.sort()).toEqual(['completeTask', 'getRestoration', 'resolveIncident', 'searchTasks']);
});

it('keeps an administrator who has signed in from the calls for all namespaces', async () => {
  const admin = inNamespace('default', {});
  await admin.call('signInByLink', { body: { token: tokenOf(await cluster.nodes[0].signInLink()) } });
  for (const [name] of allRoutes.filter(([, route]) => route.global)) {
    expect(await knock(admin, name)).toMatchObject(refusal(403, 'FORBIDDEN'));
  }
});

it("lets a key decide who is calling, even beside someone's cookie", async () => {
  const both = inNamespace(tenant.name, { apiKey: keys.get('viewer'), cookie: people.get('admin')!.cookie });
  expect(await knock(both, 'listUsers')).toMatchObject(refusal(403, 'FORBIDDEN'));
});

it("does not give one person the stored answer to another's idempotency key", async () => {
  await tenant.deploy(inLine());
  const parts = { body: { workflowType: 'main' }, headers: { 'idempotency-key': 'same' } };
  const started = [];
  for (const role of ['operator', 'operator', 'analyst'] as const) {
    started.push((await people.get(role)!.call('startWorkflow', parts)).executionId);
  }
  expect(started[1]).toBe(started[0]);
  expect(started[2]).not.toBe(started[0]);
});
