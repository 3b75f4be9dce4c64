import { text } from 'node:stream/consumers';
import { evolve, type Event, type InstanceState } from '@millrace/engine';
import {
  call,
  catching,
  end,
  flow,
  flows,
  gateway,
  job,
  on,
  processOf,
  script,
  start,
} from '@millrace/engine/diagrams';
import { paginate } from '@millrace/sdk';
import { expect, it } from 'vitest';
import { inLine, PATIENTLY, refusal, useNodes, type Tenant } from '../spec-support/nodes.ts';

const cluster = useNodes(1, { testClock: true });

const ROUTED =
  start('start') +
  job('score') +
  gateway('exclusive', 'route', 'review') +
  job('pay') +
  job('refuse') +
  job('review') +
  flows('start score route review') +
  flow('route', 'refuse', 'customer.blocked = true') +
  flow('route', 'pay', 'score > limit');

async function complete(tenant: Tenant, type: string, variables = {}) {
  const { key, leaseToken } = await tenant.job(type);
  await tenant.sdk.completeJob(key, { leaseToken, variables });
}

async function started(content: string, input = {}, ...others: string[]) {
  const tenant = await cluster.tenant();
  await tenant.deploy(content, ...others);
  const { executionId: key } = await tenant.start('one', input);
  return { tenant, sdk: tenant.sdk, key };
}

/** An operator lowers the limit, a worker scores, and the limit is raised again after the gateway. */
async function routed() {
  const scene = await started(ROUTED, { limit: 90, customer: { name: 'A' } });
  await scene.sdk.modify('one', { variables: { limit: 50 }, reason: 'Agreed by phone' });
  await complete(scene.tenant, 'score', { score: 70 });
  await scene.sdk.modify('one', { variables: { limit: 99 }, reason: 'Back again' });
  return scene;
}

it('explains a gateway by the values of that moment, and who had set them', async () => {
  const { sdk, key } = await routed();

  const [choice, ...others] = (await sdk.choices(key)).items;

  expect(others).toEqual([]);
  const branches = choice?.kind === 'conditions' ? choice.branches : [];
  expect(branches).toMatchObject([
    { flowId: 'route-review', taken: false, isDefault: true, reads: [] },
    { result: false, reads: [{ path: ['customer', 'blocked'], missing: true, setBy: { source: 'start' } }] },
    {
      taken: true,
      result: true,
      reads: [
        { path: ['score'], value: 70, setBy: { source: 'job', elementId: 'score', by: 'spec' } },
        { path: ['limit'], value: 50, setBy: { source: 'operator', reason: 'Agreed by phone' } },
      ],
    },
  ]);
});

it('explains a gateway that parked the instance, and the event that won a race', async () => {
  const content =
    start('start') +
    gateway('eventBased', 'race') +
    catching('late', on.timer('PT1H')) +
    catching('later', on.timer('PT2H')) +
    gateway('exclusive', 'route') +
    end('a') +
    end('b') +
    flows('start race late route', 'race later') +
    flow('route', 'a', 'kind = "a"') +
    flow('route', 'b', 'kind = "b"');
  const { tenant, sdk, key } = await started(content, { kind: 'c' });
  await tenant.advance('1h');
  await expect.poll(async () => (await sdk.get('one')).parked, PATIENTLY).toBe(true);

  expect((await sdk.choices(key)).items).toMatchObject([
    {
      kind: 'race',
      branches: [
        { targetId: 'late', taken: true },
        { targetId: 'later', taken: false },
      ],
    },
    { kind: 'conditions', failure: expect.stringContaining('route'), branches: [{ result: false }, { result: false }] },
  ]);
});

it('gives the state after each event, and the history of a variable', async () => {
  const { sdk, key } = await routed();
  const changes = (await sdk.variableHistory(key, { name: 'limit' })).items;
  expect(changes.map(({ value, setBy }) => [value, setBy.source])).toEqual([
    [90, 'start'],
    [50, 'operator'],
    [99, 'operator'],
  ]);

  const [before, now] = [await sdk.stateAt(key, { event: changes[1]?.setBy.event }), await sdk.stateAt(key)];

  expect(before.waits).toMatchObject([{ kind: 'job', elementId: 'score' }]);
  expect(before.scopes[0]?.variables).toMatchObject([{ name: 'customer' }, { name: 'limit', value: 50 }]);
  expect(now.path.filter(({ active }) => active > 0)).toMatchObject([{ elementId: 'pay' }]);
  expect(now.path.map(({ elementId }) => elementId)).toContain('route-pay');
  for (let event = 1; event <= now.events; event++) expect((await sdk.stateAt(key, { event })).event).toBe(event);
  const people = (await sdk.timeline(key, { show: 'people' })).items;
  expect(people.map(({ event }) => event.command.reason)).toEqual(['Agreed by phone', 'Back again']);
});

it('pages a long history without a gap, and cuts long values short unless asked not to', async () => {
  const loop = script('count', 'last', 'item', { each: { of: 'for n in 1..40 return n', sequential: true } });
  const { sdk, key } = await started(inLine(loop, job('wait')), { long: 'x'.repeat(9000), short: 1 });
  const { events } = await sdk.instance(key);

  const numbers = [];
  for await (const { event } of paginate((cursor) => sdk.timeline(key, { show: 'all', cursor, limit: 70 })))
    numbers.push(event.number);

  expect(numbers).toEqual(Array.from({ length: events }, (_, index) => index + 1));
  const middle = await sdk.timeline(key, { show: 'all', around: 50, limit: 4 });
  expect(middle.items.map(({ event }) => event.number)).toEqual([49, 50, 51, 52]);
  expect(middle).toMatchObject({ earlier: 48, later: events - 52 });
  const long = async (values?: 'whole') =>
    (await sdk.stateAt(key, { values })).scopes[0]?.variables.find(({ name }) => name === 'long');
  expect(await long()).toMatchObject({ abridged: true, value: `${'x'.repeat(4000)}…` });
  const [first] = (await sdk.timeline(key)).items;
  expect(first).toMatchObject({ abridged: true, event: { variables: { short: 1 } } });
  expect((await long('whole'))?.value).toHaveLength(9000);
});

it('leads from a parent to its child and back, and from a reset run to the one before', async () => {
  const child = processOf('child', inLine(job('work')));
  const { tenant, sdk, key } = await started(inLine(call('ask', 'child'), job('after')), {}, child);
  await complete(tenant, 'work');
  await complete(tenant, 'after', { done: true });
  const { executionId: again } = await sdk.reset('one', {
    toElement: 'after',
    variables: { done: false },
    reason: 'Once more',
  });

  const [called] = (await sdk.children(key)).items;

  expect(called).toMatchObject({ elementId: 'ask', workflowType: 'child', run: { status: 'completed' } });
  expect((await sdk.instance(called?.run?.executionId ?? '')).parent).toEqual({ workflowId: 'one', executionId: key });
  expect((await sdk.instance(again)).runs).toMatchObject([{ executionId: key }, { executionId: again, run: 2 }]);
  expect((await sdk.children(again)).items).toMatchObject([{ run: called?.run }]);
  expect((await sdk.variableHistory(again, { name: 'done' })).items).toMatchObject([
    { value: false, setBy: { source: 'operator', reason: 'Once more' } },
  ]);
  expect((await sdk.stateAt(again)).waits).toMatchObject([{ elementId: 'after' }]);
  expect((await sdk.timeline(again, { show: 'people' })).items[0]?.event).toMatchObject({ from: key });
});

it('shows each event on the version that the instance was on', async () => {
  const { tenant, sdk, key } = await started(inLine(job('check')));
  const { events } = await sdk.instance(key);
  await tenant.deploy(inLine(job('verify'), job('added')));
  await sdk.migrate('one', { version: 2, mapping: { check: 'verify' }, reason: 'A new step' });

  const activeAt = async (event?: number) => {
    const { version, path } = await sdk.stateAt(key, { event });
    return [version, ...path.filter(({ active }) => active > 0).map(({ elementId }) => elementId)];
  };

  expect([await activeAt(events), await activeAt()]).toEqual([
    [1, 'check'],
    [2, 'verify'],
  ]);
  const last = (await sdk.instance(key)).events;
  for (let event = events; event <= last; event++) expect((await sdk.stateAt(key, { event })).event).toBe(event);
});

it('exports a history that folds into the same state', async () => {
  const { sdk, key } = await routed();

  const lines = (await text(await sdk.exportHistory(key))).trimEnd().split('\n');

  const [heading, ...commands] = lines.map((line) => JSON.parse(line));
  let state!: InstanceState;
  for (const { at, events } of commands)
    for (const event of events as Event[]) state = evolve(state, event, Date.parse(at));
  expect(heading).toMatchObject({ format: 'millrace-history', workflowId: 'one', lastEvent: state.events });
  expect(state.activations[0]?.variables).toEqual((await sdk.get('one')).variables);
});

it('answers only readers of its own namespace, and refuses an event that is not there', async () => {
  const { tenant, sdk, key } = await started(inLine(job('ship')));
  const stranger = await cluster.tenant();
  const approver = await tenant.people.add('approver', { roles: ['approver'] });
  const routes = {
    getInstance: '',
    getInstanceState: '/state',
    getInstanceTimeline: '/timeline',
    getInstanceChoices: '/choices',
    getInstanceChildren: '/children',
    getVariableHistory: '/variable-history?name=a',
    exportHistory: '/export',
  } as const;

  for (const [route, path] of Object.entries(routes)) {
    expect((await stranger.get(`/instances/${key}${path}`)).status, path).toBe(404);
    expect((await tenant.get(`/instances/none${path}`)).status, path).toBe(404);
    expect((await approver.attempt(route as keyof typeof routes, { id: key })).status, path).toBe(403);
  }
  const { events } = await sdk.instance(key);
  expect(await tenant.get(`/instances/${key}/state?event=999`)).toMatchObject(
    refusal(400, 'NO_SUCH_EVENT', `from 1 to ${events}`),
  );
  expect((await tenant.get(`/instances/${key}/timeline?cursor=x`)).status).toBe(400);
});
