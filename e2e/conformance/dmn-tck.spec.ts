import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isKnownDifference, readTckSuites, runTckSuite } from '@millrace/dmn/tck';
import { MillraceError } from '@millrace/sdk';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startServer, type TestServer } from '../support/server.ts';

const TCK = process.env.DMN_TCK_DIR ?? join(import.meta.dirname, '../../../shared/corpus/dmn-tck');
const hasTck = process.env.DMN_TCK_DIR !== undefined || existsSync(TCK);

describe.skipIf(!hasTck)('the DMN TCK over HTTP', () => {
  const paths = hasTck ? readdirSync(TCK, { recursive: true, encoding: 'utf8' }) : [];
  const suites = readTckSuites(paths, (path) => readFileSync(join(TCK, path)));
  let server: TestServer;

  beforeAll(async () => {
    server = await startServer();
  });
  afterAll(() => server?.dispose());

  it('has cases', () => {
    expect(suites.flatMap(({ cases }) => cases)).not.toEqual([]);
  });

  // Models share ids, so each suite evaluates the version that it has just deployed.
  it.each(suites)('passes $name', async (suite) => {
    const client = server.client();
    await client.deploy(suite.resources);

    const failures = await runTckSuite(suite, async (id, variables) => {
      try {
        return { ok: true, result: (await client.evaluate(id, { variables })).result };
      } catch (error) {
        if (error instanceof MillraceError && error.code === 'DECISION_FAILED')
          return { ok: false, message: error.detail };
        throw error;
      }
    });

    expect(failures.filter((failure) => !isKnownDifference(suite.name, failure))).toEqual([]);
  });
});
