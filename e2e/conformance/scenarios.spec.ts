import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { verifyDatabase } from '@millrace/server';
import { parseScenario } from '@millrace/testing';
import { findScenarioFiles, formatReport, runScenarioFiles } from '@millrace/testing/node';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { People } from '../support/people.ts';
import { startServer, type TestServer } from '../support/server.ts';
import { serverHost } from './server-host.ts';

const ROOT = join(import.meta.dirname, '../..');
const DEFAULT_CLOCK = '2030-01-01T00:00:00Z';
const files = await findScenarioFiles([join(ROOT, 'conformance'), join(ROOT, 'processes')]);

const serverAt = (clock) => startServer({ testClock: true, env: { MILLRACE_TEST_CLOCK_START: clock } });

const differencesIn = async ({ dataDir, databaseUrl }: TestServer) =>
  (await verifyDatabase({ dataDir, databaseUrl })).differences;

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
        const { key: apiKey } = await client.createApiKey({ name: 'approver', role: 'approver' });
        return serverHost(
          client,
          server.client({ namespace, apiKey }),
          new People({ url: server.url, apiKey: server.apiKey, namespace }),
        );
      },
    });

    expect(report, formatReport(report)).toMatchObject({ passed: 1, failed: 0 });
    if (own) expect(await differencesIn(own)).toEqual([]);
  });

  it('leave every state and row equal to the fold of its history', async () => {
    expect(await differencesIn(shared)).toEqual([]);
  });
});
