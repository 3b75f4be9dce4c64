import { BpmnError, type Job, type Millrace } from '@millrace/sdk';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { folderWith } from '../../../../e2e/cli/files.ts';
import { oneEffect, oneJob, oneMessage } from '../../../../e2e/sdk/diagrams.ts';
import { startServer, type TestServer } from '../../../../e2e/support/server.ts';

let server: TestServer;
let millrace: Millrace;
let parked: { jobKey: string; incidentKey: string; operationKey: string };

/** Starts a workflow whose id is also its process and its job type, and parks its jobs. */
async function park(id: string, diagram = oneJob(id, { attempts: 1 })) {
  await millrace.deploy([diagram]);
  await millrace.start({ workflowType: id, workflowId: id, input: { total: '40' } });
  const { jobs } = await millrace.activateJobs({ types: [id], worker: 'spec', max: 10, wait: '30s' });
  for (const { key, leaseToken } of jobs) await millrace.failJob(key, { leaseToken, message: 'Down' });
  return { jobs, incidents: (await millrace.get(id)).incidents };
}

beforeAll(async () => {
  server = await startServer();
  millrace = server.client();
  await park('other');
  const { jobs, incidents } = await park('charge');
  parked = { jobKey: jobs[0].key, incidentKey: incidents[0].key, operationKey: jobs[0].operationKey };
});

afterAll(() => server.dispose());

describe('the call', () => {
  it("finds the job in each way with a viewer's key, and changes nothing", async () => {
    const viewer = server.client({ apiKey: (await millrace.createApiKey({ name: 'v', role: 'viewer' })).key });
    const before = await millrace.history('charge');
    const charge = async ({ variables, operationKey, saveCheckpoint }: Job) => {
      await saveCheckpoint(1);
      return { ...variables, operationKey };
    };

    for (const target of [{ jobKey: parked.jobKey }, { incidentKey: parked.incidentKey }, { workflowId: 'charge' }]) {
      expect(await viewer.debug(target, { charge })).toMatchObject({
        outcome: 'completed',
        variables: { total: '40', operationKey: parked.operationKey },
        checkpoints: [1],
        job: { key: parked.jobKey },
      });
    }
    expect(await millrace.history('charge')).toEqual(before);
  });

  it.each([
    [() => Promise.reject(new BpmnError('Refused')), { outcome: 'threw', code: 'Refused' }],
    [() => Promise.reject(new RangeError('No')), { outcome: 'failed', errorType: 'RangeError', message: 'No' }],
    [() => ({ id: 1n }), { outcome: 'failed', errorType: 'InvalidResult' }],
  ])('reports what a worker would send (case %#)', async (charge, report) => {
    expect(await millrace.debug({ workflowId: 'charge' }, { charge })).toMatchObject(report);
  });

  it('finds a job that parked by throwing an error that nothing catches', async () => {
    await millrace.start({ workflowType: 'charge', workflowId: 'threw', taskQueue: 'threw' });
    const { jobs } = await millrace.activateJobs({ types: ['charge'], worker: 'spec', taskQueue: 'threw' });
    await millrace.throwFromJob(jobs[0].key, { leaseToken: jobs[0].leaseToken, code: 'Unheard' });

    expect((await millrace.debug({ workflowId: 'threw' }, { charge: () => {} })).job.key).toBe(jobs[0].key);
  });

  it("finds a listener's job", async () => {
    const { name, content } = oneJob('heard');
    const listener = '<zeebe:executionListener eventType="start" type="heard" retries="1" />';
    const listeners = `<zeebe:executionListeners>${listener}</zeebe:executionListeners>`;
    const { jobs } = await park('heard', { name, content: content.replace('</extensionElements>', `${listeners}$&`) });

    expect((await millrace.debug({ workflowId: 'heard' }, { heard: () => {} })).job.key).toBe(jobs[0].key);
  });

  it('runs nothing unless it is sure of the job', async () => {
    const twice = oneJob('twice', { attempts: 1 });
    const loop =
      '<multiInstanceLoopCharacteristics><loopCardinality>2</loopCardinality></multiInstanceLoopCharacteristics>';
    const { jobs, incidents } = await park('twice', {
      ...twice,
      content: twice.content.replace('</serviceTask>', `${loop}$&`),
    });
    await millrace.deploy([oneMessage('keyless')]);
    await millrace.start({ workflowType: 'keyless', workflowId: 'keyless' });
    await millrace.start({ workflowType: 'charge', workflowId: 'waiting' });
    const [waiting] = (await millrace.searchJobs({ workflowId: 'waiting' })).items;
    const handler = vi.fn();

    for (const [target, words] of [
      [{ workflowId: 'twice' }, `${jobs[1].key} at "step"`],
      [{ workflowId: 'waiting' }, 'No job of a workflow "waiting" is parked'],
      [{ workflowId: 'charge', elementId: 'end' }, 'parked at "end"'],
      [{ workflowId: 'other' }, 'needs a handler for "other"'],
      [{ jobKey: waiting.key }, 'No parked job has the key'],
      [{ jobKey: 'abc' }, 'must be a string of digits'],
      [{ incidentKey: '1' }, 'No open incident'],
      [{ incidentKey: (await millrace.get('keyless')).incidents[0].key }, 'is not about a job'],
      [{}, 'Say which job'],
    ]) {
      await expect(millrace.debug(target, { charge: handler, twice: handler })).rejects.toThrow(words);
    }
    expect(handler).not.toHaveBeenCalled();
    expect((await millrace.debug({ jobKey: jobs[1].key }, { twice: handler })).job.key).toBe(jobs[1].key);
    const byIncident = incidents.map(
      async ({ key }) => (await millrace.debug({ incidentKey: key }, { twice: handler })).job.key,
    );
    expect(await Promise.all(byIncident)).toEqual(jobs.map(({ key }) => key));
  });
});

describe('the command', () => {
  const HANDLERS =
    "{ charge({ variables }) { console.log('Charging'); return { amount: variables.total.toFixed(2) }; } }";
  async function debug(name: string, content: string, ...args: string[]) {
    return server.run(['debug', '--handlers', name, ...args], { cwd: await folderWith({ name, content }) });
  }

  it('shows the input and the failure, and ends though the module holds the process open', async () => {
    const { code, stdout, stderr } = await debug(
      'h.mjs',
      `setInterval(() => {}, 1000); export default ${HANDLERS}`,
      'charge',
    );

    expect(code).toBe(1);
    expect(stdout).toMatch(/total {2}"40"\n\nThe handler failed with TypeError: .*toFixed[^]*h\.mjs:1/);
    expect(stderr).toContain('side effects are real');
  });

  it.each([
    ['h.mjs', `export const handlers = ${HANDLERS}`],
    ['h.cjs', `module.exports = ${HANDLERS}`],
  ])('tries a correction with %s, and keeps logs out of the JSON', async (name, content) => {
    const { code, stdout } = await debug(
      name,
      content,
      '--incident',
      parked.incidentKey,
      '--variables',
      '{"total":40}',
      '--json',
    );

    expect(code).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ outcome: 'completed', variables: { amount: '40.00' } });
  });

  it.each([
    ['KEY_EXPIRED', 'keyRetention="1s"', 'PT1H'],
    ['EFFECT_PARTIAL', 'statusJobType="ask"', 'PT0S'],
  ])('runs no handler for %s without --allow-repeat', async (id, effect, pause) => {
    const { name, content } = oneEffect(id, `<millrace:retry initialInterval="${pause}" jitter="none" />`);
    const { jobs } = await park(id, { name, content: content.replace('<millrace:effect', `$& ${effect}`) });
    if (id === 'EFFECT_PARTIAL') {
      const [ask] = (await millrace.activateJobs({ types: ['ask'], worker: 'spec', wait: '30s' })).jobs;
      await millrace.completeJob(ask.key, { leaseToken: ask.leaseToken, variables: { effect: 'partial' } });
    }
    const [incident] = (await millrace.get(id)).incidents;
    const module = `export default { ${id}() { console.log('Charging'); } }`;
    const handler = vi.fn();

    const refused = await debug('h.mjs', module, id);

    expect(refused).toMatchObject({ code: 1, stdout: '' });
    expect(refused.stderr).toMatch(
      new RegExp(`parked with ${id}.*act twice.*${jobs[0].operationKey}.*incident ${incident.key}.*--allow-repeat`),
    );
    for (const target of [{ jobKey: jobs[0].key }, { incidentKey: incident.key }]) {
      await expect(millrace.debug(target, { [id]: handler })).rejects.toMatchObject({ code: 'UNSAFE_TO_REPEAT' });
    }
    expect(handler).not.toHaveBeenCalled();
    expect(await debug('h.mjs', module, id, '--allow-repeat')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Charging'),
      stderr: expect.stringContaining('acting twice'),
    });
  });

  it.each([
    ['export const other = 1', ['charge'], 'exports no handlers'],
    ['export default {', ['charge'], 'could not be loaded'],
    ['', ['charge', '--job', '1'], 'in one way'],
  ])('exits 2 for %j with %j', async (content, args, words) => {
    expect(await debug('h.mjs', content, ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
  });
});
