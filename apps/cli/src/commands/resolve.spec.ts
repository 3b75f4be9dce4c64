import { afterAll, beforeAll, expect, it } from 'vitest';
import { oneEffect, oneJob } from '../../../../e2e/sdk/diagrams.ts';
import { startServer, type TestServer } from '../../../../e2e/support/server.ts';

let server: TestServer;

beforeAll(async () => {
  server = await startServer();
});

afterAll(() => server.dispose());

const take = async (type: string) => (await server.client().activateJobs({ types: [type], worker: 'w', max: 9 })).jobs;
const incidentsOf = async (id: string) => (await server.client().get(id)).incidents;
const resolve = (key: string, ...args: string[]) => server.run(['resolve', key, '--reason', 'Looked', ...args]);

it('names the new incident when the workflow parks again at once', async () => {
  const millrace = server.client();
  const { name, content } = oneEffect('book');
  const pivot = `<serviceTask id="ship"><extensionElements><zeebe:taskDefinition type="ship" retries="1" />
    <millrace:effect role="pivot" /></extensionElements></serviceTask>
    <sequenceFlow id="on" sourceRef="ship" targetRef="end" />`;
  await millrace.deploy([{ name, content: content.replace('targetRef="end" />', `targetRef="ship" />${pivot}`) }]);
  await millrace.start({ workflowType: 'book', workflowId: 'trip' });
  const [book] = await take('book');
  await millrace.completeJob(book.key, { leaseToken: book.leaseToken });
  const [ship] = await take('ship');
  await millrace.failJob(ship.key, { leaseToken: ship.leaseToken, message: 'No reply' });
  await millrace.cancel('trip', { reason: 'Too late' });
  const [first] = await incidentsOf('trip');

  const asText = await resolve(first.key);
  const [second] = await incidentsOf('trip');
  const asJson = await resolve(second.key, '--json');
  const [third] = await incidentsOf('trip');

  expect(asText).toEqual({
    code: 0,
    stdout:
      `Incident ${first.key} is closed, but trip has parked again:\n` +
      `  incident ${second.key} at ${second.elementId}: ${second.message} [PIVOT_IN_DOUBT]\n`,
    stderr: '',
  });
  expect([asJson.code, JSON.parse(asJson.stdout)]).toEqual([0, { key: second.key }]);
  expect(asJson.stderr).toContain(`incident ${third.key} at`);
  expect((await resolve(third.key, '--effect', 'absent')).stdout).toBe(`Resolved incident ${third.key}.\n`);
});

it('does not take an incident that was already open for a new one', async () => {
  const millrace = server.client();
  const { name, content } = oneJob('twice', { attempts: 1 });
  const loop =
    '<multiInstanceLoopCharacteristics><loopCardinality>2</loopCardinality></multiInstanceLoopCharacteristics>';
  await millrace.deploy([{ name, content: content.replace('</serviceTask>', `${loop}$&`) }]);
  await millrace.start({ workflowType: 'twice', workflowId: 'twice' });
  for (const { key, leaseToken } of await take('twice')) await millrace.failJob(key, { leaseToken, message: 'Down' });
  const [{ key }] = await incidentsOf('twice');

  expect(await resolve(key)).toEqual({ code: 0, stdout: `Resolved incident ${key}.\n`, stderr: '' });
  expect(await incidentsOf('twice')).toHaveLength(1);
  expect(await resolve(key)).toMatchObject({ code: 1, stdout: '' });
});
