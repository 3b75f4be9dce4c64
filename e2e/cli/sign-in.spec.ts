import { expect, it, onTestFinished } from 'vitest';
import { Caller, People, tokenOf } from '../support/people.ts';
import { startServer, type ServerOptions } from '../support/server.ts';

const PASSWORD = 'correct horse battery';

async function serve(options: ServerOptions) {
  const server = await startServer(options);
  onTestFinished(() => server.dispose());
  return server;
}

async function open(place: { url: string; namespace?: string }, printed: string) {
  const browser = new Caller(place);
  await browser.call('signInByLink', { body: { token: tokenOf(printed) } });
  return browser;
}

it('prints a link at the first start, and mends a lost login while the server runs on PostgreSQL', async () => {
  const server = await serve({});
  expect(server.output).toContain(`\n${server.url}/sign-in#token=`);
  await (await open(server, server.output)).call('changePassword', { body: { password: PASSWORD } });
  await server.restart('SIGTERM');
  expect(server.output).not.toContain('#token=');
  await new People(server).admin.call('updateUser', { id: 'admin', body: { disabled: true, roles: ['viewer'] } });
  await server.client().createNamespace({ name: 'payments' });
  const adminLink = (...args: string[]) =>
    server.run(['admin-link', ...args], { env: { MILLRACE_API_KEY: undefined } });

  const { stdout } = await adminLink();

  const session = await (await open(server, stdout)).call('getSession');
  expect(session).toMatchObject({ username: 'admin', roles: ['admin', 'viewer'], needsPassword: true });
  const { url } = JSON.parse((await adminLink('Owner', '--namespace', 'payments', '--json')).stdout);
  expect(url).toContain(`${server.url}/n/payments/sign-in#token=`);
  const owner = await open({ url: server.url, namespace: 'payments' }, url);
  expect((await owner.call('listUsers')).items).toMatchObject([{ username: 'owner', roles: ['admin'] }]);
  for (const args of [['--namespace', 'nowhere'], ['key:1'], ['--url', 'nowhere']]) {
    expect(await adminLink(...args)).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining(args.at(-1)!) });
  }
});

it('gives the demo a new link at each start, and mends an embedded login once the server has stopped', async () => {
  const server = await serve({ database: 'embedded', demo: true });
  const adminLink = () => server.run(['admin-link', '--data', server.dataDir]);
  await (await open(server, server.output)).call('changePassword', { body: { password: PASSWORD } });

  expect(await adminLink()).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining('Stop it, run this') });
  await server.kill('SIGTERM');
  const { stdout } = await adminLink();
  await server.start();

  expect(await (await open(server, stdout)).call('getSession')).toMatchObject({ username: 'admin', personas: [] });
  const host = await open(server, server.output);
  expect(await host.call('switchPersona', { body: { username: 'approver-1' } })).toMatchObject({ name: 'Approver 1' });
  await new Caller(server).call('signIn', { body: { username: 'admin', password: PASSWORD } });
}, 180_000);
