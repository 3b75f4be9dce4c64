import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Millrace } from '@millrace/sdk';
import { startServer, verifyDatabase } from '@millrace/server';
import { parseScenario } from '@millrace/testing';
import { findScenarioFiles, formatReport, runScenarioFiles } from '@millrace/testing/node';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { People } from '../support/people.ts';
import { createDatabase } from '../support/postgres.ts';
import { serverHost } from './server-host.ts';

const ROOT = join(import.meta.dirname, '../..');
const DEFAULT_CLOCK = '2030-01-01T00:00:00Z';
const files = await findScenarioFiles([join(ROOT, 'conformance'), join(ROOT, 'processes')]);

const apiKey = randomUUID();

/** In this process, since so many scenarios need a clock of their own, and so a server. */
async function serverAt(clock: string) {
  const { url: databaseUrl, drop } = await createDatabase();
  const env = { MILLRACE_TEST_CLOCK_START: clock };
  const { url, close } = await startServer({
    host: '127.0.0.1',
    port: 0,
    dataDir: '',
    databaseUrl,
    apiKey,
    testClock: true,
    env,
  });
  return {
    url,
    client: (options = {}) => new Millrace({ url, apiKey, namespace: 'default', ...options }),
    differences: async () => (await verifyDatabase({ dataDir: '', databaseUrl })).differences,
    dispose: () => close().then(drop),
  };
}

type TestServer = Awaited<ReturnType<typeof serverAt>>;

describe('the scenarios, on the server and PostgreSQL', () => {
  /** For the scenarios that leave the clock alone. */
  let shared: TestServer;

  beforeAll(async () => {
    shared = await serverAt(DEFAULT_CLOCK);
  });
  afterAll(() => shared?.dispose());

  it.for(files.map((file) => relative(ROOT, file)))('%s', async (file) => {
    const movesClock = parseScenario(readFileSync(join(ROOT, file))).steps.some(({ kind }) => kind === 'advance');
    let own: TestServer | undefined;
    onTestFinished(() => own?.dispose());

    const report = await runScenarioFiles([join(ROOT, file)], {
      async openHost({ clock }) {
        if (movesClock || Date.parse(clock) !== Date.parse(DEFAULT_CLOCK)) own = await serverAt(clock);
        const server = own ?? shared;
        const { name: namespace } = await server.client().createNamespace({ name: randomUUID() });
        const client = server.client({ namespace });
        // An approval may bar the key that started its instance.
        const { key } = await client.createApiKey({ name: 'approver', role: 'approver' });
        return serverHost(
          client,
          server.client({ namespace, apiKey: key }),
          new People({ url: server.url, apiKey, namespace }),
        );
      },
    });

    expect(report, formatReport(report)).toMatchObject({ passed: 1, failed: 0 });
    if (own) expect(await own.differences()).toEqual([]);
  });

  it('leave every state and row equal to the fold of its history', async () => {
    expect(await shared.differences()).toEqual([]);
  });
});
