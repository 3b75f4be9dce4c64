import { join, relative } from 'node:path';
import { describe, expect, it } from 'vitest';
import { findScenarioFiles, formatReport, runScenarioFiles } from './index.ts';

const ROOT = join(import.meta.dirname, '../../../..');
const files = await findScenarioFiles([join(ROOT, 'conformance'), join(ROOT, 'processes')]);

describe('the scenarios of this repository', () => {
  it.for(files.map((file) => relative(ROOT, file)))('%s', async (file) => {
    const report = await runScenarioFiles([join(ROOT, file)]);
    expect(report, formatReport(report)).toMatchObject({ passed: 1, failed: 0, scenarios: [{ warnings: [] }] });
  });
});
