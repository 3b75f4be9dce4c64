// `npm run test:region`: the sagas across the promotion of a standby, which is too slow for `npm test`.
import { ensurePostgres } from './postgres/install.mjs';
import { runNode } from './run.mjs';

const status = await runNode('scripts/build.mjs');
if (status !== 0) process.exit(status);
if (!(await ensurePostgres())) process.exit(1);

const args = ['run', 'e2e/region', '--reporter=verbose', '--disable-console-intercept'];
process.exitCode = await runNode('node_modules/vitest/vitest.mjs', args, {
  env: { REGION_SAGAS: '600', ...process.env },
});
