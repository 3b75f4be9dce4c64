// `npm run bench`.
import { ensureChromium } from './chromium.mjs';
import { ensurePostgres } from './postgres/install.mjs';
import { runNode } from './run.mjs';

const status = await runNode('scripts/build.mjs');
if (status !== 0) process.exit(status);

// A benchmark that needs one of these says so itself if it is missing; the others can still run.
await ensurePostgres();
await ensureChromium();
process.exitCode = await runNode('e2e/bench/run.mjs', process.argv.slice(2));
