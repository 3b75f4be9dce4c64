// `npm test`: every check, whether or not an earlier one failed. Arguments are passed to Vitest, and leave out
// the browser tests.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join, sep } from 'node:path';
import { ensureChromium } from './chromium.mjs';
import { ensurePostgres } from './postgres/install.mjs';
import { runNode } from './run.mjs';
import { ensureProgram } from './system-packages.mjs';
import { summarise, tallyPlaywright, tallyVitest } from './test/tally.mjs';
import { ROOT } from './workspaces.mjs';

/** @typedef {import('./test/tally.mjs').Tally} Tally */

/** @param {string} name @param {() => Promise<number>} step Resolves with an exit status. @returns {Promise<Tally>} */
async function check(name, step) {
  console.log(`\n== ${name}`);
  const passed = (await step()) === 0;
  return { passed: Number(passed), failed: passed ? [] : [name], skipped: [] };
}

/** @param {string} file @returns {any} Nothing, if the run ended before it wrote one. */
function takeReport(file) {
  const report = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
  rmSync(file, { force: true });
  return report;
}

/** @param {boolean} hasPostgres @returns {Promise<Tally>} */
async function runSpecs(hasPostgres) {
  console.log('\n== specs');
  const reportFile = join(ROOT, '.cache', `vitest-${process.pid}.json`);
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${reportFile}`];
  const projects = hasPostgres ? [] : ['--project=!postgres'];
  const status = await runNode('node_modules/vitest/vitest.mjs', [
    'run',
    ...reporters,
    ...projects,
    ...process.argv.slice(2),
  ]);
  const tally = tallyVitest(takeReport(reportFile), status);
  if (!hasPostgres) tally.skipped.push('every spec that needs PostgreSQL');
  return tally;
}

/** @param {boolean} canRun @returns {Promise<Tally>} */
async function runBrowserTests(canRun) {
  if (!canRun) return { passed: 0, failed: [], skipped: ['every browser test (alone: `npx playwright test`)'] };
  console.log('\n== browser tests');
  const reportFile = join(ROOT, '.cache', `playwright-${process.pid}.json`);
  process.env.PLAYWRIGHT_JSON_OUTPUT_FILE = reportFile;
  const args = ['test', '--reporter=list,json', '--grep-invert=corpus'];
  const status = await runNode('node_modules/@playwright/test/cli.js', args);
  const tally = tallyPlaywright(takeReport(reportFile), status);
  tally.skipped.push("the browser tests of other people's files, which are slow (`npx playwright test corpus`)");
  return tally;
}

const build = await check('install and build', () => runNode('scripts/build.mjs'));
const postgres = await check('PostgreSQL', async () => ((await ensurePostgres()) ? 0 : 1));
const chromium = await check('Chromium', async () => ((await ensureChromium()) ? 0 : 1));
// Without it, its specs are listed as skipped.
await ensureProgram('pgbouncer', ['pgbouncer']);
const tallies = [
  build,
  postgres,
  chromium,
  await check('format (mend with `npm run format`)', () => runNode('node_modules/oxfmt/bin/oxfmt', ['--check'])),
  await check('lint', () => runNode('node_modules/oxlint/bin/oxlint', ['--type-aware'])),
  await check('types', () => runNode('node_modules/typescript/bin/tsc', ['--noEmit'])),
  await check('types of the web app', () => runNode('node_modules/typescript/bin/tsc', ['--noEmit', '-p', 'apps/web'])),
  await check('imports', () => runNode('scripts/check-imports.mjs')),
  await runSpecs(postgres.passed > 0),
  await runBrowserTests(postgres.passed > 0 && chromium.passed > 0 && process.argv.length === 2),
];

console.log(`\n${summarise(tallies).replaceAll(ROOT + sep, '')}`);
process.exitCode = tallies.some(({ failed }) => failed.length > 0) ? 1 : 0;
