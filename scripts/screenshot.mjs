// `npm run screenshot`.
import { ensureChromium } from './chromium.mjs';
import { runNode } from './run.mjs';

const status = await runNode('scripts/build.mjs');
if (status !== 0) process.exit(status);

// Playwright may have been installed only now, so what imports it is a program of its own.
process.exitCode = (await ensureChromium()) ? await runNode('e2e/screenshot/run.mjs', process.argv.slice(2)) : 1;
