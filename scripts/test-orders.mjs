// `npm run test:orders`: the orders against unreliable services, in a number that is too slow for `npm test`.
import { ensurePostgres } from './postgres/install.mjs';
import { runNode } from './run.mjs';

const status = await runNode('scripts/build.mjs');
if (status !== 0) process.exit(status);
if (!(await ensurePostgres())) process.exit(1);

process.exitCode = await runNode('node_modules/vitest/vitest.mjs', ['run', 'e2e/faults/unreliable-services.spec.ts'], {
  env: { FAULT_ORDERS: '2000', ...process.env },
});
