// `npm run test:region`: the sagas across the promotion of a standby, which is too slow for `npm test`.
import { runLongSpecs } from './test/long-run.mjs';

const args = ['e2e/region', '--reporter=verbose', '--disable-console-intercept'];
process.exitCode = await runLongSpecs(args, { REGION_SAGAS: '600', ...process.env });
