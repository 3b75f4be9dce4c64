/**
 * The parts of `@millrace/testing` that read files, and so need Node.
 *
 * ```ts
 * const report = await runScenarioFiles(['processes']);
 * console.log(formatReport(report));
 * ```
 */
export { formatReport, type Report, type ScenarioResult } from '../scenario/report.ts';
export type * from '../scenario/scenario-host.ts';
export { engineWith, readFiles } from './engine-with.ts';
export { findScenarioFiles, PathError } from './files.ts';
export { runScenarioFiles } from './run-scenario-files.ts';
