import { basename, dirname, isAbsolute, join } from 'node:path';
import type { Resource } from '@millrace/engine';
import { Coverage } from '../scenario/coverage.ts';
import { parseScenario } from '../scenario/parse-scenario.ts';
import type { Report, ScenarioResult } from '../scenario/report.ts';
import { runScenario, type RunOptions } from '../scenario/run-scenario.ts';
import { ScenarioError } from '../scenario/scenario.ts';
import { findScenarioFiles, PathError, readBytes } from './files.ts';

type FileOptions = Omit<RunOptions, 'load'>;

async function runScenarioFile(file: string, options: FileOptions): Promise<ScenarioResult> {
  const load = async (path: string): Promise<Resource> => {
    const name = isAbsolute(path) ? path : join(dirname(file), path);
    return { name, content: await readBytes(name) };
  };
  try {
    const scenario = parseScenario(await readBytes(file));
    const outcome = await runScenario(scenario, { ...options, load });
    return { file, name: scenario.name ?? basename(file), passed: !outcome.failure, ...outcome };
  } catch (error) {
    if (!(error instanceof ScenarioError || error instanceof PathError)) throw error;
    const line = error instanceof ScenarioError ? error.line : undefined;
    const failure = { ...(line !== undefined && { line }), message: error.message, differences: [], trails: [] };
    return { file, name: basename(file), passed: false, failure, warnings: [] };
  }
}

/**
 * Runs the scenarios in these files and folders, each on a host of its own. A file that is no valid scenario counts as
 * a failure. Throws `PathError` if a path does not exist, or if there is no scenario at all.
 */
export async function runScenarioFiles(paths: string[], options: Pick<RunOptions, 'openHost'> = {}): Promise<Report> {
  const coverage = new Coverage();
  const scenarios: ScenarioResult[] = [];
  for (const file of await findScenarioFiles(paths)) {
    scenarios.push(await runScenarioFile(file, { ...options, coverage }));
  }
  const passed = scenarios.filter((result) => result.passed).length;
  return { passed, failed: scenarios.length - passed, scenarios, coverage: coverage.summary() };
}
