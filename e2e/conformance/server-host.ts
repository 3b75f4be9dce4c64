import { MillraceError, paginate, type Millrace } from '@millrace/sdk';
import type { OpenWork, ScenarioHost } from '@millrace/testing/node';
import type { People, Person } from '../support/people.ts';

const reason = 'A step of a scenario';

async function all<Item>(page: (cursor?: string) => Promise<{ items: Item[]; next: string | null }>): Promise<Item[]> {
  const items = [];
  for await (const item of paginate(page)) items.push(item);
  return items;
}

/** A scenario's host on one namespace of a server with a test clock. It uses nothing but the public API. */
export function serverHost(client: Millrace, approver: Millrace, people: People): ScenarioHost {
  const leases = new Map<string, string>();
  const types = new Map<string, string>();

  const accounts = new Map<string, Person>();

  /** An analyst may start any process, and has no more rights on a task than an approver. */
  async function signedIn(by: string, groups: string[] = []): Promise<Person> {
    const username = by.toLowerCase();
    const person = accounts.get(username) ?? (await people.add(username, { name: by, roles: ['approver', 'analyst'] }));
    accounts.set(username, person);
    await people.admin.call('updateUser', { id: username, body: { groups } });
    return person;
  }

  async function completeAs(person: Person, { key, elementId }: OpenWork, variables: object): Promise<void> {
    const tasks = await all((cursor) => client.searchTasks({ elementId, limit: 1000, cursor }));
    const { revision } = tasks.find((task) => task.key === key) ?? {};
    const { status, body } = await person.attempt('completeTask', { id: key, body: { revision, variables } });
    if (status >= 400) throw Object.assign(new Error(body.detail), { code: body.code });
  }

  /** A poll cannot ask for one job, so it takes all of that type, and holds them for longer than any scenario lasts. */
  async function leaseOf({ key }: OpenWork): Promise<{ leaseToken: string }> {
    while (!leases.has(key)) {
      const poll = { types: [types.get(key) ?? ''], worker: 'test', max: 1000, lease: 'P50Y' };
      const { jobs } = await client.activateJobs(poll);
      if (jobs.length === 0) throw new Error(`Job ${key} is listed as available, but no poll gets it.`);
      for (const job of jobs) leases.set(job.key, job.leaseToken);
    }
    const leaseToken = leases.get(key) ?? '';
    leases.delete(key);
    return { leaseToken };
  }

  async function settled(call: Promise<unknown>): Promise<void> {
    await call;
    await client.advanceClock({ duration: 'PT0S' });
  }

  return {
    async deploy(resources) {
      try {
        const deployment = client.deploy(resources);
        await settled(deployment);
        return await deployment;
      } catch (error) {
        if (error instanceof MillraceError && error.status === 400) return { processes: [], problems: error.problems };
        throw error;
      }
    },
    async start(workflowType, input, by) {
      const body = { workflowType, input };
      await settled(by === undefined ? client.start(body) : (await signedIn(by)).call('startWorkflow', { body }));
    },
    completeJob: async (job, variables) => settled(client.completeJob(job.key, { ...(await leaseOf(job)), variables })),
    failJob: async (job, message, retryable) =>
      settled(client.failJob(job.key, { ...(await leaseOf(job)), message, retryable })),
    throwFromJob: async (job, code, variables) =>
      settled(client.throwFromJob(job.key, { ...(await leaseOf(job)), code, variables })),
    completeTask: async (task, variables, person) =>
      settled(
        person
          ? completeAs(await signedIn(person.by, person.groups), task, variables)
          : approver.completeTask(task.key, { variables }),
      ),
    resolveIncident: (key, resolution) => settled(client.resolveIncident(key, { ...resolution, reason })),
    publish: (message) =>
      settled(
        client.publish(message).catch((error: unknown) => {
          if (!(error instanceof MillraceError && error.code === 'MESSAGE_EXISTS')) throw error;
        }),
      ),
    broadcast: (name, variables) => settled(client.broadcast({ name, variables })),
    async advance(duration) {
      await client.advanceClock({ duration });
    },
    setVariables: ({ workflowId }, variables) => settled(client.modify(workflowId, { variables, reason })),
    activate: ({ workflowId }, elementId) => settled(client.modify(workflowId, { activate: [elementId], reason })),
    cancel: ({ workflowId }) => settled(client.cancel(workflowId, { reason })),
    terminate: ({ workflowId }) => settled(client.terminate(workflowId, { reason })),

    instances: () => all((cursor) => client.search({ order: 'oldest', limit: 1000, cursor })),
    read: ({ workflowId, executionId }) => client.get(workflowId, { executionId }),
    history: ({ workflowId, executionId }) =>
      all((cursor) => client.history(workflowId, { executionId, limit: 1000, cursor })),
    async work(elementId) {
      const jobs = await all((cursor) => client.searchJobs({ elementId, limit: 1000, cursor }));
      const tasks = await all((cursor) => client.searchTasks({ elementId, limit: 1000, cursor }));
      for (const { key, type } of jobs) types.set(key, type);
      return [
        ...jobs.map((job) => ({ ...job, kind: 'job' as const, onOffer: ['available', 'leased'].includes(job.state) })),
        ...tasks.map((task) => ({ ...task, kind: 'task' as const, onOffer: true })),
      ];
    },
    incidents: async (elementId) =>
      (await all((cursor) => client.searchIncidents({ elementId, cursor }))).map(({ key }) => key),
  };
}
