/**
 * Millrace's engine in memory, on a virtual clock. This entry uses no Node API; `@millrace/testing/node` reads files.
 *
 * ```ts
 * const engine = await engineWith(['order.bpmn']);
 * await engine.work({ ...handlers, 'charge-card': () => ({ receipt: 'r-1' }) });
 * const order = await engine.start('order', { total: 40 });
 * await engine.advance('PT48H');
 * order.expect({ active: ['chase'], completed: { charge: 1 } });
 * ```
 */
export type { Job, JobHandler, JobHandlers, TakenJob } from './harness/job.ts';
export { TestEngine, type TestEngineOptions, type TestMessage } from './harness/test-engine.ts';
export { ExpectationError, type Resolution, type TestInstance, type Where } from './harness/test-instance.ts';
export type { LedgerEntry } from './harness/ledger.ts';
export type { Deployment, DeploymentProblem } from './host/deployments.ts';
export type { Instance, OpenWait } from './host/instances.ts';
export { MemoryHost, type HostOptions, type StartOptions } from './host/memory-host.ts';
export { memoryScenarioHost, scenarioHostOn } from './host/memory-scenario-host.ts';
export { Refusal } from './host/refusal.ts';
export type { Difference } from './scenario/checks.ts';
export { Coverage, type ProcessCoverage } from './scenario/coverage.ts';
export { parseScenario } from './scenario/parse-scenario.ts';
export { performStep } from './scenario/perform-step.ts';
export { formatReport, type Report, type ScenarioResult } from './scenario/report.ts';
export { runScenario, type RunOptions, type ScenarioFailure, type ScenarioOutcome } from './scenario/run-scenario.ts';
export type * from './scenario/scenario-host.ts';
export { ScenarioError } from './scenario/scenario.ts';
export type { Action, Choice, Expectation, Scenario, Step, Target } from './scenario/scenario.ts';
export { select as selectWork } from './scenario/selection.ts';
export { writeScenario } from './scenario/write-scenario.ts';
