// `npm start`. The server runs in this very process, so that every signal reaches it, SIGKILL included.
import { fileURLToPath } from 'node:url';
import { runNode } from './run.mjs';

const shell = process.ppid;
const status = await runNode('scripts/build.mjs');
if (status !== 0) process.exit(status);
// npm was stopped meanwhile, and its shell did not pass the signal on.
if (process.ppid !== shell) process.exit(1);

const command = new URL('../bin/millrace.js', import.meta.url);
process.argv.splice(1, 1, fileURLToPath(command), 'serve', '--demo');
await import(command.href);
