// `npm run test:limits`: every limit at its default, which takes too long for `npm test`.
import { ensurePostgres } from './postgres/install.mjs';
import { runNode } from './run.mjs';

const status = await runNode('scripts/build.mjs');
if (status !== 0) process.exit(status);
if (!(await ensurePostgres())) process.exit(1);

process.exitCode = await runNode('node_modules/vitest/vitest.mjs', ['run', 'e2e/limits', ...process.argv.slice(2)], {
  env: { ...process.env, FULL_LIMITS: 'true' },
});
