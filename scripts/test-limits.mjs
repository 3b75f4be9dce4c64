// `npm run test:limits`: every limit at its default, which takes too long for `npm test`.
import { runLongSpecs } from './test/long-run.mjs';

const args = ['e2e/limits', ...process.argv.slice(2)];
process.exitCode = await runLongSpecs(args, { ...process.env, FULL_LIMITS: 'true' });
