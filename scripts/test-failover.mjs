// `npm run test:failover`: the sagas across failovers of a real Patroni cluster, which take too long for `npm test`.
import { ensurePostgres } from './postgres/install.mjs';
import { runNode } from './run.mjs';
import { ensureProgram } from './system-packages.mjs';

const status = await runNode('scripts/build.mjs');
if (status !== 0) process.exit(status);
const hasAll =
  (await ensurePostgres()) &&
  (await ensureProgram('pgbouncer', ['pgbouncer'])) &&
  (await ensureProgram('etcd', ['etcd-server'])) &&
  (await ensureProgram('patroni', ['patroni', 'python3-etcd'])) &&
  (await ensureProgram('ps', ['procps']));
if (!hasAll) process.exit(1);

const args = ['run', '--config', 'e2e/failover/vitest.config.ts'];
process.exitCode = await runNode('node_modules/vitest/vitest.mjs', args);
