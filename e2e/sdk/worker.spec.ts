import { once } from 'node:events';
import { BpmnError, JobFailure, type Job, type Millrace } from '@millrace/sdk';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startServer, type TestServer } from '../support/server.ts';
import { oneJob } from './diagrams.ts';
import { startProxy } from './proxy.ts';
import { eventsOf, gate, PATIENTLY, startMany, work } from './support.ts';

let server: TestServer;
let millrace: Millrace;

beforeAll(async () => {
  server = await startServer();
  millrace = server.client();
});

afterAll(() => server.dispose());

/** Starts an instance with one job. The process, the workflow and the job's type all have this id. */
async function given(id: string, { attempts = 3, input = {} } = {}) {
  await millrace.deploy([oneJob(id, { attempts })]);
  await millrace.start({ workflowType: id, workflowId: id, input });
}

async function incidentOf(id: string) {
  await expect.poll(async () => (await millrace.get(id)).parked, PATIENTLY).toBe(true);
  return (await millrace.get(id)).incidents[0];
}

const jobsOf = async (type: string) => (await millrace.searchJobs({ type, limit: 1000 })).items;

describe("a handler's outcome", () => {
  it('is recorded as variables, if it is a result', async () => {
    await given('adds', { input: { total: 40 } });

    work<{ total: number }>(millrace, { adds: ({ variables }) => ({ total: variables.total + 2 }) }, { name: 'adder' });

    expect(await millrace.result('adds')).toMatchObject({ status: 'completed', variables: { total: 42 } });
    expect(await eventsOf(millrace, 'adds', 'JobCompleted')).toMatchObject([{ attempt: 1, worker: 'adder' }]);
  });

  it('is thrown in the diagram, if it is a BpmnError', async () => {
    await given('refuses');

    work(millrace, { refuses: () => Promise.reject(new BpmnError('Refused', { variables: { why: 'no funds' } })) });

    expect((await millrace.result('refuses')).variables).toEqual({ why: 'no funds' });
    expect((await eventsOf(millrace, 'refuses', 'ElementCompleted')).map((event) => event.elementId)).toContain(
      'refused',
    );
  });

  it('is a failed attempt, if it is any other error; the next has the same operation key and the checkpoint', async () => {
    await given('fails');
    const attempts: Job[] = [];

    work(millrace, {
      async fails(job) {
        attempts.push(job);
        if (job.attempt === 3) return;
        await job.saveCheckpoint({ page: job.attempt });
        throw new RangeError('a\0b');
      },
    });

    expect((await millrace.result('fails')).status).toBe('completed');
    expect(attempts.map(({ checkpoint }) => checkpoint)).toEqual([null, { page: 1 }, { page: 2 }]);
    expect(new Set(attempts.map(({ operationKey }) => operationKey)).size).toBe(1);
    const failure = { errorType: 'RangeError', message: 'a\uFFFDb', stack: expect.stringContaining('worker.spec.ts') };
    expect(await eventsOf(millrace, 'fails', 'JobFailed')).toMatchObject([failure, failure]);
  });

  it('parks the instance at once, if it is not retryable', async () => {
    await given('hopeless');

    work(millrace, { hopeless: () => Promise.reject(new JobFailure('No such account', { retryable: false })) });

    expect((await incidentOf('hopeless')).message).toContain('failed once: No such account');
  });

  it.each([
    ['a-list', [1], 'it is a list'],
    ['a-bigint', { id: 1n }, 'variables.id is a BigInt'],
    ['a-nul', { text: 'a\0' }, 'NUL'],
    ['too-large', { text: 'x'.repeat(3 * 1024 * 1024) }, 'limit'],
  ])('fails the attempt and says why, if it cannot be recorded: %s', async (id, result, cause) => {
    await given(id, { attempts: 1 });

    work(millrace, { [id]: () => result });

    expect((await incidentOf(id)).message).toContain(cause);
  });

  it('is sent again if the answer to it is lost, and recorded once', async () => {
    await given('echo');
    const proxy = await startProxy(server.url);
    proxy.disturb('/jobs:complete', 'lose the answer', 2);
    let runs = 0;

    const worker = work(server.client({ url: proxy.url }), { echo: () => ({ runs: ++runs }) });
    await millrace.result('echo');
    await worker.stop();

    expect(proxy.callsTo('/jobs:complete')).toHaveLength(3);
    expect(await eventsOf(millrace, 'echo', 'JobCompleted')).toMatchObject([{ variables: { runs: 1 } }]);
    expect(worker.troubles).toEqual([]);
  });
});

describe('results that are ready together', () => {
  /** Five jobs, of which the handler gets each one's place. */
  async function workOnFive(id: string, resultOf: (place: number) => Record<string, unknown>, losses = 0) {
    await millrace.deploy([oneJob(id, { attempts: 1 })]);
    const ids = await startMany(millrace, id, 5);
    const proxy = await startProxy(server.url);
    proxy.disturb('/jobs:complete', 'lose the answer', losses);
    const worker = work(server.client({ url: proxy.url }), { [id]: (job) => resultOf(ids.indexOf(job.workflowId)) });
    const results = await Promise.all(ids.slice(1).map((each) => millrace.result(each)));
    await worker.stop();
    expect(results.map(({ variables }) => variables)).toEqual([1, 2, 3, 4].map((place) => ({ place })));
    expect(worker.troubles).toEqual([]);
    return { ids, calls: [proxy.callsTo('/jobs:complete').length, proxy.callsTo('/complete').length] };
  }

  it('go in one call, which is repeated if its answer is lost', async () => {
    const { ids, calls } = await workOnFive('together', (place) => ({ place }), 1);
    expect(calls).toEqual([2, 0]);
    for (const id of ids) expect(await eventsOf(millrace, id, 'JobCompleted')).toHaveLength(1);
  });

  it('are not harmed by one that the server refuses', async () => {
    const { ids, calls } = await workOnFive('spoilt', (place) => ({ place: place || '\0' }));
    expect(calls).toEqual([1, 5]);
    expect((await incidentOf(ids[0])).message).toContain('NUL');
  });
});

describe('polling', () => {
  it('gets a job that is made later in the answer to its first poll', async () => {
    const proxy = await startProxy(server.url);
    let polls = 0;
    work(server.client({ url: proxy.url }), { later: () => void (polls = proxy.callsTo(':activate').length) });
    await expect.poll(() => proxy.callsTo(':activate'), PATIENTLY).toHaveLength(1);

    await given('later');
    await millrace.result('later');

    expect(polls).toBe(1);
  });

  it('is not needed while completions bring the next jobs', async () => {
    await millrace.deploy([oneJob('refilled')]);
    const ids = await startMany(millrace, 'refilled', 20);
    const proxy = await startProxy(server.url);
    let polls = 0;
    const refilled = () => void (polls = proxy.callsTo(':activate').length);

    work(server.client({ url: proxy.url }), { refilled }, { concurrency: 4 });
    await Promise.all(ids.map((id) => millrace.result(id)));

    expect([polls, proxy.callsTo(':complete').length]).toEqual([1, 5]);
  });

  it('leases no more jobs than its concurrency, and runs each once', async () => {
    await millrace.deploy([oneJob('bounded')]);
    const ids = await startMany(millrace, 'bounded', 40);
    const { open, opened } = gate();
    const ran: string[] = [];
    let [running, most] = [0, 0];

    const bounded = async ({ workflowId }: Job) => {
      most = Math.max(most, ++running);
      ran.push(workflowId);
      await opened;
      await millrace.get(workflowId);
      running--;
    };
    work(millrace, { bounded }, { concurrency: 5 });
    await expect.poll(() => running, PATIENTLY).toBe(5);
    expect((await jobsOf('bounded')).filter(({ state }) => state === 'leased')).toHaveLength(5);
    open();
    await Promise.all(ids.map((id) => millrace.result(id)));

    expect(most).toBe(5);
    expect(ran.sort()).toEqual(ids.sort());
  });

  it('takes only the jobs of its task queue', async () => {
    await given('queued');
    await millrace.start({ workflowType: 'queued', workflowId: 'in-europe', taskQueue: 'europe' });

    work(millrace, { queued: () => undefined }, { taskQueue: 'europe' });
    await millrace.result('in-europe');

    expect(await jobsOf('queued')).toMatchObject([{ workflowId: 'queued', state: 'available' }]);
  });

  it('goes on after a proxy has answered in place of the server', async () => {
    await given('proxied');
    const proxy = await startProxy(server.url);
    proxy.disturb(':activate', { status: 404, body: 'no backend' }, 2);

    const { troubles } = work(server.client({ url: proxy.url }), { proxied: () => undefined });

    expect((await millrace.result('proxied')).status).toBe('completed');
    expect(troubles).toEqual([expect.stringContaining('no backend')]);
  });

  it('stops by itself, and says why, when its key is refused', async () => {
    const worker = work(server.client({ apiKey: 'wrong' }), { any: () => undefined });

    await expect(worker.done).rejects.toMatchObject({ status: 401 });
    expect(worker.troubles).toEqual([expect.stringContaining('Stopped')]);
  });
});

describe('a lease', () => {
  it('is kept alive for a handler that takes longer than it lasts', async () => {
    await given('slow');
    const proxy = await startProxy(server.url);
    const { open, opened } = gate();

    work(server.client({ url: proxy.url }), { slow: () => opened }, { leaseMs: 2400 });
    await expect.poll(() => proxy.callsTo('/heartbeat').length, PATIENTLY).toBeGreaterThanOrEqual(6);
    open();
    await millrace.result('slow');

    expect(await eventsOf(millrace, 'slow', 'JobFailed')).toEqual([]);
    expect(await eventsOf(millrace, 'slow', 'JobCompleted')).toMatchObject([{ attempt: 1 }]);
  });

  it('goes to another worker when heartbeats do not arrive, and the first is told', async () => {
    await given('cut-off');
    const proxy = await startProxy(server.url);
    const mend = proxy.disturb('/heartbeat', { status: 502, body: '' }, Infinity);
    const started = gate();
    const stuck = async ({ signal }: Job) => {
      started.open();
      await once(signal, 'abort');
      return { by: 'first' };
    };
    const first = work(server.client({ url: proxy.url }), { 'cut-off': stuck }, { leaseMs: 300, concurrency: 1 });
    await started.opened;

    work(millrace, { 'cut-off': () => ({ by: 'second' }) });
    await millrace.result('cut-off');
    mend();
    await first.stop();

    expect(await eventsOf(millrace, 'cut-off', 'JobCompleted')).toMatchObject([
      { attempt: 2, variables: { by: 'second' } },
    ]);
  });

  it("fires the job's signal when the instance is terminated", async () => {
    await given('doomed');
    const jobs: Job[] = [];
    const doomed = (job: Job) => {
      jobs.push(job);
      return once(job.signal, 'abort').then(() => job.signal.throwIfAborted());
    };
    const worker = work(millrace, { doomed }, { leaseMs: 1500 });
    await expect.poll(() => jobs, PATIENTLY).not.toEqual([]);

    await millrace.terminate('doomed', { reason: 'No longer wanted' });
    await worker.stop();

    expect(jobs[0].signal.reason).toMatchObject({ status: 409 });
    expect(worker.troubles).toEqual([]);
  });
});

describe('stop', () => {
  it('finishes and records the jobs in hand, and takes no more', async () => {
    await millrace.deploy([oneJob('drained')]);
    await startMany(millrace, 'drained', 5);
    const { open, opened } = gate();
    let started = 0;
    const worker = work(millrace, { drained: () => (started++, opened) }, { concurrency: 2 });
    await expect.poll(() => started, PATIENTLY).toBe(2);

    const stopped = worker.stop();
    open();
    await stopped;

    const untouched = { state: 'available', attempt: 1 };
    expect(await jobsOf('drained')).toMatchObject([untouched, untouched, untouched]);
  });

  it('leaves no job leased, however it falls among arriving jobs', async () => {
    await millrace.deploy([oneJob('raced')]);

    for (let round = 0; round < 150; round++) {
      const worker = work(millrace, { raced: () => undefined }, { leaseMs: 600_000 });
      const starts = Array.from({ length: 4 }, () => millrace.start({ workflowType: 'raced' }));
      await (round % 2 ? Promise.race(starts) : millrace.count());
      await Promise.all([worker.stop(), ...starts]);
    }

    const isTouched = ({ state, attempt }) => state !== 'available' || attempt !== 1;
    await expect.poll(async () => (await jobsOf('raced')).filter(isTouched), PATIENTLY).toEqual([]);
  });
});
