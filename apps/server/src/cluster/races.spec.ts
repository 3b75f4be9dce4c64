// Each race is run with one side held just before its commit while the other arrives on the other node, and then freely.
import { boundary, call, catching, end, flows, gateway, job, on, processOf, start } from '@millrace/engine/diagrams';
import { describe, expect, it } from 'vitest';
import {
  inLine,
  metric,
  PATIENTLY,
  refusal,
  times,
  useNodes,
  type Cluster,
  type Tenant,
} from '../spec-support/nodes.ts';
import { stallAt } from '../spec-support/stalls.ts';

const FREE_RUNS = 30;

async function onBothNodes(cluster: Cluster, content: string, ...others: string[]): Promise<Tenant[]> {
  const tenant = await cluster.tenant();
  await tenant.deploy(content, ...others);
  return cluster.nodes.map((node) => tenant.via(node));
}

/** `second`, on the second node, finds the instance locked by `first`, which has decided already. */
async function contend<First, Second>(cluster: Cluster, first: () => Promise<First>, second: () => Promise<Second>) {
  const conflicts = () => metric(cluster.nodes[1], 'version_conflicts_total');
  const [before, stall] = [await conflicts(), await stallAt(cluster, 'history')];
  const winning = first();
  await stall.holds(1);
  const losing = second();
  await expect.poll(conflicts, PATIENTLY).toBeGreaterThan(before);
  await stall.release();
  return Promise.all([winning, losing]);
}

const complete = (tenant: Tenant, { key, leaseToken }: { key: string; leaseToken: string }, variables = {}) =>
  tenant.post(`/jobs/${key}/complete`, { leaseToken, variables });

async function jobsOf(tenant: Tenant, type: string, count: number) {
  const jobs = [];
  while (jobs.length < count)
    jobs.push(...(await tenant.sdk.activateJobs({ types: [type], worker: 'spec', max: count, lease: '9h' })).jobs);
  return jobs;
}

const untilNoFollowUps = (cluster: Cluster) =>
  expect.poll(() => cluster.query('SELECT FROM follow_up'), PATIENTLY).toEqual([]);

describe('a timer against a completion', () => {
  const cluster = useNodes(2, { testClock: true });
  const timed = inLine(job('work')) + boundary('late', 'work', on.timer('PT1H')) + end('over') + flows('late over');

  async function started(count: number) {
    const both = await onBothNodes(cluster, timed);
    // Both nodes learn what time the last spec has left.
    for (const tenant of both) await tenant.advance('PT0S');
    await times(count, (index) => both[0].start(`w${index}`));
    return { both, jobs: await jobsOf(both[0], 'work', count) };
  }

  const endings = async (tenant: Tenant, id: string) =>
    (await tenant.events(id)).map(({ type }) => type).filter((type) => /^(?:JobCompleted|TimerFired)$/.test(type));

  it('does not fire once the completion has been decided', async () => {
    const { both, jobs } = await started(1);
    const [answer] = await contend(
      cluster,
      () => complete(both[0], jobs[0]),
      () => both[1].advance('PT1H'),
    );
    expect(answer.status).toBe(200);
    expect(await endings(both[0], 'w0')).toEqual(['JobCompleted']);
  });

  it('has the completion refused once the timer has been decided', async () => {
    const { both, jobs } = await started(1);
    const [, answer] = await contend(
      cluster,
      () => both[0].advance('PT1H'),
      () => complete(both[1], jobs[0]),
    );
    expect(answer.status).toBe(409);
    expect(await endings(both[0], 'w0')).toEqual(['TimerFired']);
  });

  it('has one winner, and tells the worker which', async () => {
    const { both, jobs } = await started(FREE_RUNS);
    const [answers] = await Promise.all([
      times(FREE_RUNS, (index) => complete(both[0], jobs[index])),
      both[1].advance('PT1H'),
    ]);
    expect(await times(FREE_RUNS, (index) => endings(both[0], jobs[index].workflowId))).toEqual(
      answers.map(({ status }) => ({ 200: ['JobCompleted'], 409: ['TimerFired'] })[status]),
    );
  });
});

describe('on real time', () => {
  const cluster = useNodes(2);

  describe('two branches that reach a join', () => {
    const branches = start('start') + gateway('parallel', 'fork') + job('left') + job('right');
    const joined = `${branches}${gateway('parallel', 'join')}${job('after')}${flows('start fork left join after', 'fork right join')}`;

    async function race(count: number, run: (one: () => Promise<unknown>, other: () => Promise<unknown>) => unknown) {
      const both = await onBothNodes(cluster, joined);
      await times(count, (index) => both[0].start(`w${index}`));
      const [lefts, rights] = [await jobsOf(both[0], 'left', count), await jobsOf(both[1], 'right', count)];
      await times(count, async (index) => {
        const [left, right] = [lefts, rights].map((jobs) => jobs.find(({ workflowId }) => workflowId === `w${index}`));
        await run(
          () => complete(both[0], left, { left: 1 }),
          () => complete(both[1], right, { right: 2 }),
        );
      });
      return times(count, (index) => both[0].sdk.get(`w${index}`));
    }
    const passedOnce = { active: ['after'], variables: { left: 1, right: 2 } };

    it('pass it once if each would have been the first', async () => {
      expect(await race(1, (one, other) => contend(cluster, one, other))).toMatchObject([passedOnce]);
    });

    it('pass it once in whatever order', async () => {
      const found = await race(FREE_RUNS, (one, other) => Promise.all([one(), other()]));
      expect(found).toMatchObject(Array(FREE_RUNS).fill(passedOnce));
    });
  });

  // messages.spec.ts runs this one freely.
  describe('a message against its subscription', () => {
    const waiting = inLine(catching('wait', on.message('paid')));
    const paid = { name: 'paid', correlationKey: 'k', ttl: '1h', variables: { amount: 40 } };

    async function expectOneDelivery(tenant: Tenant) {
      expect(await tenant.sdk.result('w')).toMatchObject({ status: 'completed', variables: { amount: 40 } });
      await tenant.start('next', { key: 'k' });
      await untilNoFollowUps(cluster);
      expect(await tenant.sdk.get('next')).toMatchObject({ active: ['wait'] });
    }

    it('is found by a subscription that was not yet committed', async () => {
      const both = await onBothNodes(cluster, waiting);
      const stall = await stallAt(cluster, 'history');
      const starting = both[0].start('w', { key: 'k' });
      await stall.holds(1);
      expect(await both[1].sdk.publish(paid)).toMatchObject({ recipients: 0 });
      await Promise.all([stall.release(), starting]);
      await expectOneDelivery(both[1]);
    });

    it('is found by one that commits after the message has looked, and before it commits', async () => {
      const both = await onBothNodes(cluster, waiting);
      const stall = await stallAt(cluster, 'message');
      const publishing = both[0].sdk.publish(paid);
      await stall.holds(1);
      await both[1].start('w', { key: 'k' });
      await stall.holds(2);
      await stall.release();
      expect(await publishing).toMatchObject({ recipients: 0 });
      await expectOneDelivery(both[1]);
    });
  });

  describe("a cancel against a child's start", () => {
    const cancel = (tenant: Tenant, id: string) => tenant.post(`/workflows/${id}/cancel`, { reason: 'Withdrawn' });

    async function started(count: number) {
      const child = processOf('child', inLine(job('never')));
      const both = await onBothNodes(cluster, inLine(job('work'), call('call', 'child')), child);
      await times(count, (index) => both[0].start(`w${index}`));
      return { both, jobs: await jobsOf(both[0], 'work', count) };
    }

    async function expectAllEnded(tenant: Tenant, parents: number, children: number) {
      await untilNoFollowUps(cluster);
      expect(await tenant.count(`workflowType = 'main' AND status = 'canceled'`)).toBe(parents);
      expect(await tenant.count(`workflowType = 'child'`)).toBe(children);
      expect(await tenant.count(`status = 'running'`)).toBe(0);
    }

    it('ends a child whose start was under way, and starts it only once', async () => {
      const { both, jobs } = await started(1);
      // Of these calls, only the follow-up writes a receipt.
      const stall = await stallAt(cluster, 'receipt');
      await complete(both[0], jobs[0]);
      await stall.holds(1);
      expect(await cancel(both[1], 'w0')).toMatchObject({ status: 200 });
      await stall.holds(2);
      await stall.release();
      await expectAllEnded(both[0], 1, 1);
    });

    it('starts none once the cancel has been decided', async () => {
      const { both, jobs } = await started(1);
      const answers = await contend(
        cluster,
        () => cancel(both[0], 'w0'),
        () => complete(both[1], jobs[0]),
      );
      expect(answers).toMatchObject([{ status: 200 }, { status: 409 }]);
      await expectAllEnded(both[0], 1, 0);
    });

    it('leaves no child running, in whatever order', async () => {
      const { both, jobs } = await started(FREE_RUNS);
      const answers = await times(FREE_RUNS, (index) =>
        Promise.all([complete(both[index % 2], jobs[index]), cancel(both[1 - (index % 2)], jobs[index].workflowId)]),
      );
      await expectAllEnded(both[0], FREE_RUNS, answers.filter(([{ status }]) => status === 200).length);
    });
  });

  // writer.spec.ts runs this one freely.
  it('takes one of two starts with one id, though neither could see the other', async () => {
    const both = await onBothNodes(cluster, inLine(job('work')));
    const stall = await stallAt(cluster, 'instance');
    const starting = times(2, (from) =>
      both[from].post('/workflows', { workflowType: 'main', workflowId: 'w', input: { from } }),
    );
    await stall.holds(2);
    await stall.release();

    const answers = await starting;
    const winner = answers.findIndex(({ status }) => status === 201);
    expect(answers[1 - winner]).toMatchObject(refusal(409, 'WORKFLOW_EXISTS'));
    expect((await both[0].sdk.searchJobs()).items).toMatchObject([{ variables: { from: winner } }]);
  });
});
