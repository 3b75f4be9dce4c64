// `npm run test:faults`: the sagas under faults, in a number that is too slow for `npm test`.
import { runLongSpecs } from './test/long-run.mjs';

const args = ['e2e/faults/sagas/faults.spec.ts', '--reporter=verbose', '--disable-console-intercept'];
process.exitCode = await runLongSpecs(args, { FAULT_SAGAS: '10000', ...process.env });
