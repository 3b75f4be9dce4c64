/**
 * Browser tests share one server on PostgreSQL, and each has a namespace of its own: its `site`.
 *
 *     test('an approver sees the task', async ({ site }) => {
 *       await site.client.deploy(['invoice.bpmn']);
 *       const approver = await site.person('approver-1', { roles: ['approver'], groups: ['finance'] });
 *       const page = await site.open(approver, '/inbox');
 *       await expectAccessible(page);
 *     });
 *
 * A test fails if a page throws, logs an error, breaks the content security policy or calls another server.
 */
import { test as base } from '@playwright/test';
import { startServer, type ServerOptions, type TestServer } from '../../support/server.ts';
import { Site } from './site.ts';

export { expect } from '@playwright/test';
export { expectAccessible, expectNoOverflow } from './checks.ts';
export { MARKUP, PHONE, Site } from './site.ts';

export const test = base.extend<{ site: Site }, { serverOptions: ServerOptions; server: TestServer }>({
  serverOptions: [{}, { scope: 'worker', option: true }],

  server: [
    async ({ serverOptions }, use) => {
      const server = await startServer(serverOptions);
      await use(server);
      await server.dispose();
    },
    { scope: 'worker', timeout: 120_000 },
  ],

  site: async ({ server, browser }, use) => {
    const site = await Site.create(server, browser);
    await use(site);
    await site.close();
  },
});
