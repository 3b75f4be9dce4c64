// `npm run test:faults`: the sagas under faults, in a number that is too slow for `npm test`.
import { ensurePostgres } from './postgres/install.mjs';
import { runNode } from './run.mjs';

const status = await runNode('scripts/build.mjs');
if (status !== 0) process.exit(status);
if (!(await ensurePostgres())) process.exit(1);

const args = ['run', 'e2e/faults/sagas/faults.spec.ts', '--reporter=verbose', '--disable-console-intercept'];
process.exitCode = await runNode('node_modules/vitest/vitest.mjs', args, {
  env: { FAULT_SAGAS: '10000', ...process.env },
});
