// `npm run test:simulation`: more seeds of the server's simulation than `npm test` has time for, and every planted fault.
import { ensurePostgres } from './postgres/install.mjs';
import { runNode } from './run.mjs';

if (!(await ensurePostgres())) process.exit(1);

process.exitCode = await runNode('node_modules/vitest/vitest.mjs', ['run', 'apps/server/src/simulation'], {
  env: { SERVER_SEEDS: '100', ...process.env },
});
