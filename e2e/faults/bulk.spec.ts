import { afterAll, beforeAll, expect, it } from 'vitest';
import { oneMessage } from '../sdk/diagrams.ts';
import { startServer, type TestServer } from '../support/server.ts';

const SIZE = 120;
const PATIENTLY = { timeout: 30_000, interval: 20 };

let server: TestServer;
beforeAll(async () => void (server = await startServer({ database: 'embedded' })));
afterAll(() => server.dispose());

it('goes on with a bulk operation after a kill, and acts once on each instance', async () => {
  const millrace = server.client();
  await millrace.deploy([oneMessage('paid')]);
  const ids = Array.from({ length: SIZE }, (_, index) => `order-${index}`);
  await Promise.all(ids.map((key) => millrace.start({ workflowType: 'paid', workflowId: key, input: { key } })));
  const bulk = async (...args: string[]): Promise<string> => {
    const { code, stdout, stderr } = await server.run(['bulk', ...args]);
    expect(code, stderr).toBe(0);
    return stdout;
  };
  await bulk('approval', 'off', '--reason', 'Only one operator');

  // The instances keep such a message, and go on matching, so nothing but the operation keeps a second one out.
  const plan = ['--filter', "status = 'running'", '--action', '{"type": "signal", "name": "note"}'];
  const { id } = JSON.parse(await bulk('propose', ...plan, '--reason', 'Tell them', '--rate', '60', '--json'));
  await expect.poll(async () => (await millrace.getOperation(id)).counts.done, PATIENTLY).toBeGreaterThan(0);
  await server.restart('SIGKILL');

  expect(await bulk('show', id, '--wait')).toMatch(new RegExp(`Status +completed\n[^]*Results +${SIZE} done\n`));
  const { items } = await millrace.searchAudit({ action: 'instance.signal', limit: 1000 });
  expect(items.map(({ subject }) => subject.id).sort()).toEqual(ids.sort());
  expect((await bulk('results', id, '--result', 'done', '--csv')).trim().split('\n')).toHaveLength(SIZE + 1);
  await server.kill('SIGTERM');
  expect(await server.verify()).toMatchObject({ code: 0 });
});
