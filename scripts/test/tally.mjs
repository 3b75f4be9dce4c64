/**
 * @typedef {object} VitestReport The part of Vitest's JSON report that is counted.
 * @property {{ name: string, status: string, assertionResults: { fullName: string, status: string }[] }[]} testResults
 */

/** @typedef {{ passed: number, failed: string[], skipped: string[] }} Tally */

/**
 * Whatever made Vitest fail counts as at least one failure, even if no test failed.
 * @param {VitestReport | undefined} report
 * @param {number} exitStatus
 * @returns {Tally}
 */
export function tallyVitest(report, exitStatus) {
  /** @type {Tally} */
  const tally = { passed: 0, failed: [], skipped: [] };
  for (const file of report?.testResults ?? []) {
    for (const { fullName, status } of file.assertionResults) {
      if (status === 'passed') tally.passed++;
      else tally[status === 'failed' ? 'failed' : 'skipped'].push(`${file.name}: ${fullName}`);
    }
    if (file.status === 'failed' && !file.assertionResults.some(({ status }) => status === 'failed')) {
      tally.failed.push(`${file.name}: failed outside its tests`);
    }
  }
  if ((exitStatus !== 0 || !report) && tally.failed.length === 0) tally.failed.push('Vitest: failed outside the tests');
  return tally;
}

/**
 * @typedef {object} PlaywrightSuite The part of Playwright's JSON report that is counted.
 * @property {PlaywrightSuite[]} [suites]
 * @property {{ file: string, title: string, tests: { status: string }[] }[]} [specs]
 */

/** @param {PlaywrightSuite} suite @returns {NonNullable<PlaywrightSuite['specs']>} */
const specsIn = ({ specs = [], suites = [] }) => [...specs, ...suites.flatMap(specsIn)];

/**
 * A test that passed only when it was tried again has failed.
 * @param {PlaywrightSuite | undefined} report
 * @param {number} exitStatus
 * @returns {Tally}
 */
export function tallyPlaywright(report, exitStatus) {
  /** @type {Tally} */
  const tally = { passed: 0, failed: [], skipped: [] };
  for (const { file, title, tests } of specsIn(report ?? {})) {
    for (const { status } of tests) {
      if (status === 'expected') tally.passed++;
      else tally[status === 'skipped' ? 'skipped' : 'failed'].push(`e2e/browser/${file}: ${title}`);
    }
  }
  if ((exitStatus !== 0 || !report) && tally.failed.length === 0)
    tally.failed.push('Playwright: failed outside the tests');
  return tally;
}

/** @param {Tally[]} tallies @returns {string} Its last line is `N passed, N failed`. */
export function summarise(tallies) {
  const passed = tallies.reduce((sum, tally) => sum + tally.passed, 0);
  const skipped = tallies.flatMap((tally) => tally.skipped);
  const failed = tallies.flatMap((tally) => tally.failed);
  return [
    ...skipped.map((name) => `skipped: ${name}`),
    ...failed.map((name) => `FAILED: ${name}`),
    ...(skipped.length > 0 ? [`${skipped.length} skipped`] : []),
    `${passed} passed, ${failed.length} failed`,
  ].join('\n');
}
