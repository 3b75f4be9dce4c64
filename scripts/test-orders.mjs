// `npm run test:orders`: the orders against unreliable services, in a number that is too slow for `npm test`.
import { runLongSpecs } from './test/long-run.mjs';

const args = ['e2e/faults/unreliable-services.spec.ts'];
process.exitCode = await runLongSpecs(args, { FAULT_ORDERS: '2000', ...process.env });
