import { parseInstant } from '@millrace/bpmn';
import { readResources, type Resource } from '@millrace/engine';
import { describeErrors, type Deployment } from '../host/deployments.ts';
import { memoryScenarioHost } from '../host/memory-scenario-host.ts';
import { countedIds } from './checks.ts';
import type { Coverage, DeployedProcess } from './coverage.ts';
import { trailOf, type Explanation, type Trail } from './explanation.ts';
import { performStep, Unmet } from './perform-step.ts';
import type { InstanceSummary, OpenHost, ScenarioHost } from './scenario-host.ts';
import type { Scenario, Step } from './scenario.ts';

export interface ScenarioFailure extends Explanation {
  /** `number` counts from 1. Absent if the scenario failed before its steps. */
  step?: { number: number; kind: Step['kind'] };
  line?: number;
}

export interface ScenarioOutcome {
  failure?: ScenarioFailure;
  warnings: { line: number; message: string }[];
}

export interface RunOptions {
  /** Gives the file that the scenario calls `path`. The resource's name tells files apart in the coverage. */
  load(path: string): Resource | Promise<Resource>;
  /** Defaults to an engine in memory. */
  openHost?: OpenHost;
  coverage?: Coverage;
}

const MAX_TRAILS = 5;

class ScenarioRun {
  private readonly deployed = new Map<string, DeployedProcess>();
  private readonly host: ScenarioHost;
  private readonly scenario: Scenario;
  private readonly options: RunOptions;

  constructor(host: ScenarioHost, scenario: Scenario, options: RunOptions) {
    this.host = host;
    this.scenario = scenario;
    this.options = options;
  }

  async run(): Promise<ScenarioOutcome> {
    const { deploy, rejected, steps } = this.scenario;
    let place: Pick<ScenarioFailure, 'step' | 'line'> = { line: deploy.line };
    try {
      if (rejected) await this.expectRefusal(deploy.paths, rejected.element);
      else await this.deploy(deploy.paths);
      for (const [index, step] of steps.entries()) {
        place = { step: { number: index + 1, kind: step.kind }, line: step.line };
        await (step.kind === 'deploy' ? this.deploy(step.paths) : performStep(this.host, step));
      }
      return { warnings: this.unknownIds() };
    } catch (error) {
      return { failure: { ...place, ...(await this.explain(error)) }, warnings: [] };
    } finally {
      await this.addCoverage();
    }
  }

  private async tryToDeploy(paths: string[]): Promise<Deployment> {
    const resources: Resource[] = [];
    for (const path of paths) resources.push(await this.options.load(path));
    const deployment = await this.host.deploy(resources);
    for (const { name: file, processes } of readResources(resources, parseInstant(this.scenario.clock))) {
      for (const process of processes) {
        const version = deployment.processes.find(({ id }) => id === process.id)?.version;
        if (version !== undefined) this.deployed.set(`${process.id}:${version}`, { file, process });
      }
    }
    return deployment;
  }

  private async deploy(paths: string[]): Promise<void> {
    const refusal = describeErrors(await this.tryToDeploy(paths));
    if (refusal !== undefined) throw new Error(refusal);
  }

  private async expectRefusal(paths: string[], element: string): Promise<void> {
    const deployment = await this.tryToDeploy(paths);
    if (deployment.problems.some(({ severity, elementId }) => severity === 'error' && elementId === element)) return;
    const actual = describeErrors(deployment) ?? 'The deployment was accepted.';
    throw new Unmet([{ what: 'rejected', expected: `an error that names "${element}"`, actual }]);
  }

  private async explain(error: unknown): Promise<Explanation> {
    const unmet = error instanceof Unmet ? error : undefined;
    const instances = unmet?.instance ? [unmet.instance] : await this.host.instances();
    const trails = await Promise.all(instances.slice(0, MAX_TRAILS).map((instance) => this.trail(instance)));
    const message = error instanceof Error ? error.message : String(error);
    return { message, differences: unmet?.differences ?? [], trails };
  }

  private async trail(instance: InstanceSummary): Promise<Trail> {
    return trailOf(instance, await this.host.read(instance), await this.host.history(instance));
  }

  private unknownIds(): ScenarioOutcome['warnings'] {
    const deployed = [...this.deployed.values()].map(({ process }) => process);
    return this.scenario.steps.flatMap((step) => {
      if (step.kind !== 'expect') return [];
      const { elements, processes } = countedIds(step.expectation);
      return [
        ...elements.filter((id) => !deployed.some(({ nodes, root }) => id !== root.id && nodes.has(id))),
        ...processes.filter((id) => !deployed.some((process) => process.id === id)),
      ].map((id) => ({ line: step.line, message: `No deployed diagram has "${id}" to count. Check its spelling.` }));
    });
  }

  private async addCoverage(): Promise<void> {
    const { coverage } = this.options;
    if (!coverage) return;
    for (const deployed of this.deployed.values()) coverage.add(deployed);
    for (const instance of await this.host.instances()) {
      const deployed = this.deployed.get(`${instance.workflowType}:${instance.version}`);
      if (deployed) coverage.add(deployed, await this.host.history(instance));
    }
  }
}

/** Runs a scenario on a host of its own, up to its first failure. */
export async function runScenario(scenario: Scenario, options: RunOptions): Promise<ScenarioOutcome> {
  const host = await (options.openHost ?? memoryScenarioHost)({ clock: scenario.clock });
  try {
    return await new ScenarioRun(host, scenario, options).run();
  } finally {
    await host.close?.();
  }
}
