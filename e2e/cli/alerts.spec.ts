import { afterAll, beforeAll, expect, it } from 'vitest';
import { oneJob } from '../sdk/diagrams.ts';
import { startReceiver } from '../support/receiver.ts';
import { startServer, type TestServer } from '../support/server.ts';

const PATIENTLY = { timeout: 60_000 };
const receiver = await startReceiver();
let server: TestServer;

beforeAll(async () => {
  server = await startServer({ database: 'embedded', env: { MILLRACE_OUTBOUND_ALLOW: receiver.host } });
}, 120_000);

afterAll(() => Promise.all([server.dispose(), receiver.stop()]));

const run = (line: string) => server.run(line.split(' '));

it(
  'keeps an alert in the embedded database through a restart, and retries its cause',
  { timeout: 180_000 },
  async () => {
    const millrace = server.client();
    await millrace.deploy([oneJob('charge', { attempts: 1 })]);
    await millrace.start({ workflowType: 'charge' });
    const [{ key, leaseToken }] = (await millrace.activateJobs({ types: ['charge'], worker: 'spec' })).jobs;
    await millrace.failJob(key, { leaseToken, message: '503 from the bank' });
    receiver.answers.set('/hook', (response) => response.writeHead(502).end());

    const added = await run(`alerts add Parked --when parked --webhook ${receiver.url('/hook')} --reason Go-live`);
    expect(added.stdout).toMatch(/^Added the alert rule 1\.\n.*\nwhsec_\S+\n$/);
    await expect.poll(() => receiver.requests, PATIENTLY).not.toEqual([]);
    expect(await run('alerts test 1')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('failed (502 Bad Gateway)'),
    });
    expect((await run('alerts list')).stdout).toMatch(/Parked +firing[^]*503 from the bank[^]*was not reached: 502/);

    await server.kill('SIGTERM');
    receiver.answers.clear();
    await server.start();

    const sent = async () =>
      (await millrace.searchAlertDeliveries()).items.map(({ type, status }) => `${type} ${status}`);
    await expect.poll(sent, PATIENTLY).toEqual(['alert.test failed', 'alert.firing delivered']);
    const [{ cause }] = JSON.parse((await run('causes --json')).stdout).items;
    const proposal = JSON.parse((await run(`retry-cause ${cause} --reason Mended --json`)).stdout);
    expect(proposal).toMatchObject({ total: 1, action: { type: 'resolve', action: 'retry', cause } });
  },
);

it.each([
  ['--when longWait --email a@example.com', 2, 'needs --for'],
  ['--when parked --email a@example.com', 1, 'MILLRACE_SMTP_URL'],
])('refuses a rule with %s', async (options, code, why) => {
  expect(await run(`alerts add Other ${options} --reason r`)).toMatchObject({
    code,
    stderr: expect.stringContaining(why),
  });
});
