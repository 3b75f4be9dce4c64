import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadDecisions, readResources } from '@millrace/engine';
import { describe, expect, it } from 'vitest';
import { isKnownDifference, readTckSuites, runTckSuite } from './tck/index.ts';

const CORPUS = join(import.meta.dirname, '../../../../shared/corpus');
const TCK = process.env.DMN_TCK_DIR ?? join(CORPUS, 'dmn-tck');

const pathsIn = (folder: string) => readdirSync(folder, { recursive: true, encoding: 'utf8' });
const errorsOf = (resources: Parameters<typeof readResources>[0]) =>
  readResources(resources, 0).flatMap(({ problems }) => problems.filter(({ severity }) => severity === 'error'));

// A folder that was asked for must be there.
const hasTck = process.env.DMN_TCK_DIR !== undefined || existsSync(TCK);

describe.skipIf(!hasTck)('the DMN TCK', () => {
  const suites = hasTck ? readTckSuites(pathsIn(TCK), (path) => readFileSync(join(TCK, path))) : [];

  it('has cases', () => {
    expect(suites.flatMap(({ cases }) => cases)).not.toEqual([]);
  });

  it.each(suites)('passes $name', async (suite) => {
    const [model, ...imported] = suite.resources;
    const decisions = loadDecisions(new TextEncoder().encode(model.content), imported);

    const failures = await runTckSuite(suite, (id, variables) => {
      const given = new Map(Object.entries(variables));
      return decisions
        .find((each) => each.id === id)
        .evaluate({ variable: (name) => given.get(name), now: Date.now() });
    });

    expect(errorsOf(suite.resources)).toEqual([]);
    expect(failures.filter((failure) => !isKnownDifference(suite.name, failure))).toEqual([]);
  });
});

describe.skipIf(!existsSync(CORPUS))('files from other tools', () => {
  const paths = existsSync(CORPUS) ? pathsIn(CORPUS).filter((path) => path.endsWith('.dmn')) : [];
  const resourceAt = (name: string) => ({ name, content: readFileSync(join(CORPUS, name)) });

  it('has files', () => {
    expect(paths.filter((path) => path.startsWith('camunda8'))).not.toEqual([]);
  });

  it.each(paths)('%s is readable, and deploys', (path) => {
    const [{ readable, decisions }] = readResources([resourceAt(path)], 0);

    expect(readable).toBe(true);
    expect(decisions).not.toEqual([]);
    expect(errorsOf([resourceAt(path)])).toEqual([]);
  });
});
