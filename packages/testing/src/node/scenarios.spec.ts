import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, it } from 'vitest';
import { TestEngine } from '../index.ts';
import { findScenarioFiles, formatReport, readFiles, runScenarioFiles } from './index.ts';

const ROOT = join(import.meta.dirname, '../../../..');
const files = await findScenarioFiles([join(ROOT, 'conformance'), join(ROOT, 'processes')]);

describe('the scenarios of this repository', () => {
  it.for(files.map((file) => relative(ROOT, file)))('%s', async (file) => {
    const report = await runScenarioFiles([join(ROOT, file)]);
    expect(report, formatReport(report)).toMatchObject({ passed: 1, failed: 0, scenarios: [{ warnings: [] }] });
  });
});

describe.each([
  'expense-approval',
  'customer-refund',
  'trip-booking',
  'invoice-batch',
  'order-fulfilment',
  'shipment-recovery',
])('the example %s', (name) => {
  const folder = join(ROOT, 'processes', name);

  it('deploys without a warning', async () => {
    const models = readdirSync(folder).filter((file) => /\.(bpmn|dmn|form)$/.test(file));
    const { problems, processes } = await new TestEngine().deploy(
      await readFiles(models.map((file) => join(folder, file))),
    );
    expect(problems).toEqual([]);
    expect(processes).toContainEqual({ id: name, version: 1 });
  });

  it('has scenarios that reach every element and flow', async () => {
    expect(formatReport(await runScenarioFiles([folder]))).toContain('Every element and flow was reached.');
  });
});
