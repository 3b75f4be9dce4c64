import { expect, it } from 'vitest';
import { summarise, tallyPlaywright, tallyVitest } from './tally.mjs';

const file = (name: string, status: string, ...tests: string[]) => ({
  name,
  status,
  assertionResults: tests.map((test, index) => ({ fullName: `test ${index}`, status: test })),
});

it('counts a file that fails to load as a failure, and shows skipped tests above the last line', () => {
  const testResults = [file('a', 'failed', 'passed', 'failed'), file('b', 'failed'), file('c', 'passed', 'skipped')];

  expect(
    summarise([{ passed: 2, failed: ['lint'], skipped: [] }, tallyVitest({ testResults }, 1)]).split('\n'),
  ).toEqual([
    'skipped: c: test 0',
    'FAILED: lint',
    'FAILED: a: test 1',
    'FAILED: b: failed outside its tests',
    '1 skipped',
    '3 passed, 3 failed',
  ]);
});

it('counts an unhandled error, or a run that left no report, as a failure', () => {
  expect(tallyVitest({ testResults: [file('a', 'passed', 'passed')] }, 1).failed).toHaveLength(1);
  expect(tallyVitest(undefined, 0).failed).toHaveLength(1);
});

it('counts the browser tests at any depth, and a flaky one as failed', () => {
  const spec = (status: string) => ({ file: 'a.spec.ts', title: status, tests: [{ status }] });
  const suites = [
    { specs: [spec('expected'), spec('flaky')], suites: [{ specs: [spec('unexpected'), spec('skipped')] }] },
  ];

  expect(tallyPlaywright({ suites }, 1)).toEqual({
    passed: 1,
    failed: ['e2e/browser/a.spec.ts: flaky', 'e2e/browser/a.spec.ts: unexpected'],
    skipped: ['e2e/browser/a.spec.ts: skipped'],
  });
  expect(tallyPlaywright({ suites: [] }, 1).failed).toHaveLength(1);
  expect(tallyPlaywright(undefined, 0).failed).toHaveLength(1);
});
