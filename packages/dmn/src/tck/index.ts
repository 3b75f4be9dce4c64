/**
 * Runs the cases of the DMN Technology Compatibility Kit against anything that deploys files and evaluates JSON.
 *
 *     for (const suite of readTckSuites(paths, readFile)) {
 *       await deploy(suite.resources);
 *       const failures = await runTckSuite(suite, (id, variables) => evaluate(id, variables));
 *     }
 */
export { isKnownDifference } from './differences.ts';
export { readTckSuites, runTckSuite, type TckFailure, type TckOutcome, type TckSuite } from './suites.ts';
export type { TckCase } from './test-cases.ts';
