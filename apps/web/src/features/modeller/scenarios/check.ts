import { readResources } from '@millrace/engine';
import { Coverage, parseScenario, runScenario, ScenarioError } from '@millrace/testing';
import type { ProcessCoverage, Scenario, ScenarioOutcome } from '@millrace/testing';
import { namesIn } from '../try/engine/sources.ts';
import type { Names, SourceFile } from '../try/snapshot.ts';
import { baseNameOf } from '../workspace/files.ts';

export interface ScenarioCheck extends ScenarioOutcome {
  file: string;
  /** Absent if the text is no valid scenario. */
  scenario?: Scenario;
  names: Names;
  /** The diagram whose process it starts. */
  diagram?: string;
}

/** Ids are of elements and flows. */
export interface FileCoverage {
  file: string;
  elements: ProcessCoverage['elements'];
  flows: ProcessCoverage['flows'];
  reached: string[];
  names: Names;
}

export interface Checked {
  checks: ScenarioCheck[];
  coverage: FileCoverage[];
}

function load(files: SourceFile[], path: string): SourceFile {
  const file = files.find(({ name }) => name === baseNameOf(path));
  if (file) return file;
  throw new Error(`The project has no file "${baseNameOf(path)}". Correct the name under "deploy", or add the file.`);
}

const sum = (tallies: ProcessCoverage['flows'][]): ProcessCoverage['flows'] => ({
  total: tallies.reduce((all, { total }) => all + total, 0),
  unreached: tallies.flatMap(({ unreached }) => unreached),
});

/** Runs the scenarios with these names as `millrace test` does. A diagram that none deploys counts as not reached. */
export async function checkScenarios(files: SourceFile[], scenarioNames: string[]): Promise<Checked> {
  const diagrams = readResources(
    files.filter(({ kind }) => kind === 'bpmn'),
    Date.now(),
  );
  const coverage = new Coverage();
  for (const { name: file, processes } of diagrams) for (const process of processes) coverage.add({ file, process });

  async function check({ name: file, content }: SourceFile): Promise<ScenarioCheck> {
    try {
      const scenario = parseScenario(content);
      const paths = [scenario.deploy, ...scenario.steps].flatMap((each) => ('paths' in each ? each.paths : []));
      const used = paths.flatMap((path) => diagrams.filter(({ name }) => name === baseNameOf(path)));
      const started = scenario.steps.find((step) => step.kind === 'start')?.process;
      const diagram = used.find(({ processes }) => processes.some(({ id }) => id === started)) ?? used[0];
      const outcome = await runScenario(scenario, { load: (path) => load(files, path), coverage });
      return { ...outcome, file, scenario, names: namesIn(used), diagram: diagram?.name };
    } catch (error) {
      if (!(error instanceof ScenarioError)) throw error;
      const failure = { line: error.line, message: error.message, differences: [], trails: [] };
      return { file, failure, warnings: [], names: new Map() };
    }
  }

  const checks: ScenarioCheck[] = [];
  for (const file of files) if (scenarioNames.includes(file.name)) checks.push(await check(file));

  const summary = coverage.summary();
  return {
    checks,
    coverage: diagrams.map((reading) => {
      const own = summary.filter(({ file }) => file === reading.name);
      const [elements, flows] = [sum(own.map((each) => each.elements)), sum(own.map((each) => each.flows))];
      const unreached = new Set([...elements.unreached, ...flows.unreached]);
      const ids = reading.processes.flatMap((process) =>
        [...process.nodes.keys(), ...process.flows.keys()].filter((id) => id !== process.root.id),
      );
      const reached = ids.filter((id) => !unreached.has(id));
      return { file: reading.name, elements, flows, reached, names: namesIn([reading]) };
    }),
  };
}
