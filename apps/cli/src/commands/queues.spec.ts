import { afterAll, beforeAll, expect, it } from 'vitest';
import { oneJob, oneMessage } from '../../../../e2e/sdk/diagrams.ts';
import { startServer, type TestServer } from '../../../../e2e/support/server.ts';

let server: TestServer;

beforeAll(async () => {
  server = await startServer({ database: 'embedded', testClock: true });
  await server.client().deploy([oneJob('mail'), oneMessage('paid')]);
});

afterAll(() => server.dispose());

async function textOf(...args: string[]) {
  const { code, stdout, stderr } = await server.run(args);
  expect(code, stderr).toBe(0);
  return stdout;
}

it('limits, pauses and resumes, and shows what holds a workflow up', async () => {
  const millrace = server.client();
  const poll = async (wait?: string) =>
    (await millrace.activateJobs({ types: ['mail'], worker: 'mailer', buildId: 'v7', max: 9, lease: '1h', wait })).jobs;
  for (const workflowId of ['a', 'b', 'c']) await millrace.start({ workflowType: 'mail', workflowId });

  expect(await textOf('limit', '--type', 'mail', '--rate', '1/m')).toBe('The job type mail is limited to 1 per 1m.\n');
  await textOf('limit', '--task-queue', 'default', '--concurrency', '2');
  await textOf('pause', 'mail', '--reason', 'Audit');
  expect(await textOf('show', 'a')).toMatch(
    /Held up\n +step +The job type "mail" was paused .*"Audit".*\n +step +No worker/,
  );
  expect(await textOf('job-types')).toMatch(/^mail +3 +0 +0 +0 +\S+ +1 per 1m +by .*: Audit$/m);
  expect(await poll()).toEqual([]);

  await textOf('resume', 'mail', '--reason', 'Done');
  expect(await poll()).toHaveLength(1);
  const waiting = poll('30s');
  await millrace.advanceClock({ duration: '1m' });
  expect(await waiting).toHaveLength(1);
  expect(await textOf('workers')).toMatch(/^mailer +v7 +default +polling +\S+ +mail$/m);
  expect(await textOf('task-queues')).toMatch(/^default +1 +2 +0 +1 +\S+ +2 at once$/m);

  await textOf('limit', '--type', 'mail', '--none');
  expect(await poll()).toEqual([]);
  await textOf('limit', '--task-queue', 'default', '--none');
  expect(await poll()).toHaveLength(1);
});

it('pauses a type that has no job or worker, but warns and names a near one', async () => {
  const millrace = server.client();
  await millrace.deploy([oneJob('lim-t')]);
  await millrace.start({ workflowType: 'lim-t' });
  await millrace.activateJobs({ types: ['idle'], worker: 'idler' });
  const pause = (type: string) => server.run(['pause', type, '--reason', 'Audit']);
  const warning = 'warning: No job or worker of the type "lim-T" is known. Did you mean "lim-t"?\n';

  expect(await pause('lim-T')).toEqual({ code: 0, stdout: 'Paused the job type lim-T.\n', stderr: warning });
  expect((await millrace.searchJobTypes({ type: 'lim-T' })).items).toMatchObject([{ paused: { reason: 'Audit' } }]);
  expect((await server.run(['resume', 'lim-T', '--reason', 'A slip'])).stderr).toBe(warning);
  expect((await server.run(['limit', '--type', 'lim-T', '--concurrency', '1'])).stderr).toBe(warning);
  expect((await pause('shipping')).stderr).toContain('is known. Check the name');
  expect([(await pause('lim-t')).stderr, (await pause('idle')).stderr]).toEqual(['', '']);
});

it('shows what a message nearly matched, and delivers or dismisses it', async () => {
  await server.client().start({ workflowType: 'paid', workflowId: 'order-42', input: { key: 42 } });
  await server.client().publish({ name: 'paid', correlationKey: '042' });
  expect(await textOf('unmatched', '--name', 'paid')).toMatch(/"paid" +"042" +order-42 waits for the key "42"$/m);

  await server.client().publish({ name: 'paid', correlationKey: 'unlike' });
  const [unlike, near] = (await server.client().searchUnmatchedMessages()).items;
  const subscription = near.nearest[0].key;
  expect(await textOf('unmatched', 'show', near.key)).toMatch(new RegExp(`^${subscription} +order-42 waits`, 'm'));
  await textOf(
    'unmatched',
    'deliver',
    near.key,
    '--to',
    subscription,
    '--variables',
    '{"sum":4}',
    '--reason',
    'A zero',
  );
  expect(await server.client().get('order-42')).toMatchObject({ status: 'completed', variables: { sum: 4 } });
  const dismissed = await textOf('unmatched', 'dismiss', unlike.key, '--reason', 'A test', '--json');
  expect(JSON.parse(dismissed)).toEqual({ key: unlike.key });
  expect((await server.client().searchUnmatchedMessages()).items).toEqual([]);
});

it('releases, stops and suspends a process', async () => {
  const millrace = server.client();
  for (const attempts of [1, 2]) await millrace.deploy([oneJob('ship', { attempts })]);
  await millrace.start({ workflowType: 'ship', workflowId: 'parcel' });
  const change = (name: string, ...args: string[]) => textOf('process', name, 'ship', ...args, '--reason', 'Why');

  expect(await change('release', '1', '--canary', '2', '--percent', '10')).toMatch(/^2 +10% +1 +0 .*\n1 +90% +0 /m);
  expect(await change('stop-starts')).toMatch(/^Starts stopped +by .*: Why$/m);
  expect(await change('suspend', '--version', '2')).toMatch(/^Version 2 suspended +by /m);
  expect(await textOf('show', 'parcel')).toMatch(/^Suspended +by .*: Why$/m);
  expect(await change('discard-held-starts')).toBe('Discarded 0 held starts.\n');
  await change('resume', '--version', '2');
  expect(JSON.parse(await change('allow-starts', '--json'))).toMatchObject({ startsStopped: null, suspensions: [] });
  expect(await server.run(['process', 'release', 'ship', '1', '--canary', '2', '--reason', 'Why'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--percent'),
  });
});

it.each([
  [['--type', 'mail'], '--none'],
  [['--concurrency', '1'], '--task-queue'],
  [['--type', 'mail', '--rate', '10'], '10/s'],
  [['--type', 'mail', '--rate', '10/soon'], '--rate'],
])('refuses limit %j as wrong usage', async (args, hint) => {
  expect(await server.run(['limit', ...args])).toMatchObject({ code: 2, stderr: expect.stringContaining(hint) });
});

it('shows how each process is doing, and one version with its elements', async () => {
  const millrace = server.client();
  await millrace.deploy([oneJob('pack')]);
  await millrace.start({ workflowType: 'pack' });
  await millrace.advanceClock({ duration: '90s' });

  expect(await textOf('overview')).toMatch(/^PROCESS +IN TARGET +RUNNING[^]*^pack +1( +0){6} +1\.5m +1\.5m$/m);
  expect(await textOf('overview', 'pack', '--version', '1', '--period', '1h')).toMatch(/^step +1 +0 +1$/m);
  expect(JSON.parse(await textOf('overview', 'pack', '--json'))).toEqual(await millrace.processFigures('pack'));
  expect((await server.run(['overview', 'pack', '--version', '2'])).stderr).toContain('Its latest is 1');
});
