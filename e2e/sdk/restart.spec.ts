import { afterAll, beforeAll, expect, it } from 'vitest';
import { startServer, type TestServer } from '../support/server.ts';
import { oneJob } from './diagrams.ts';
import { eventsOf, gate, work } from './support.ts';

let server: TestServer;

beforeAll(async () => {
  server = await startServer();
});

afterAll(() => server.dispose());

it.each(['SIGKILL', 'SIGTERM'] as const)('rides out a restart by %s, and runs no job twice', async (signal) => {
  const millrace = server.client();
  const [before, during] = [`before-${signal}`, `during-${signal}`];
  await millrace.deploy([oneJob(signal)]);
  await millrace.start({ workflowType: signal, workflowId: before });
  const [inHand, serverDown] = [gate(), gate()];
  const ran: string[] = [];
  const worker = work(millrace, {
    async [signal]({ workflowId }) {
      ran.push(workflowId);
      inHand.open();
      await serverDown.opened;
    },
  });
  const awaited = millrace.result(before);
  await inHand.opened;

  await server.kill(signal);
  serverDown.open();
  const started = millrace.start({ workflowType: signal, workflowId: during });
  await server.start();

  expect((await awaited).status).toBe('completed');
  expect((await millrace.result((await started).workflowId)).status).toBe('completed');
  expect(ran).toEqual([before, during]);
  expect(await eventsOf(millrace, before, 'JobCompleted')).toMatchObject([{ attempt: 1 }]);
  expect(worker.troubles).toEqual([expect.stringContaining('A poll for jobs failed, and will be repeated')]);
  await worker.stop();
});

it('gives up a call after retryForMs, and lets an idle worker stop, while the server is down', async () => {
  const millrace = server.client({ retryForMs: 200 });
  const worker = work(millrace, { idle: () => undefined });

  await server.kill();

  await expect(millrace.count()).rejects.toMatchObject({
    code: 'UNREACHABLE',
    message: expect.stringContaining(server.url),
  });
  await worker.stop();
  await expect(worker.done).resolves.toBeUndefined();
});
