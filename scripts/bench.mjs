// `npm run bench`.
import { ensurePostgres } from './postgres/install.mjs';
import { runNode } from './run.mjs';

const status = await runNode('scripts/build.mjs');
if (status !== 0) process.exit(status);

// A benchmark that needs PostgreSQL says so itself if this fails; the others can still run.
await ensurePostgres();
process.exitCode = await runNode('e2e/bench/run.mjs', process.argv.slice(2));
