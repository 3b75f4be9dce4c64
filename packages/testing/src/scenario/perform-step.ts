import { checkInstance, checkInstances, type Difference } from './checks.ts';
import type { InstanceSummary, ScenarioHost } from './scenario-host.ts';
import type { Action, Target } from './scenario.ts';
import { select } from './selection.ts';

type Expect = Action & { kind: 'expect' };

/** An expectation that does not hold. */
export class Unmet extends Error {
  readonly differences: Difference[];
  readonly instance?: InstanceSummary;

  constructor(differences: Difference[], instance?: InstanceSummary) {
    super('The expectation does not hold.');
    this.differences = differences;
    this.instance = instance;
  }
}

function targetOf(all: InstanceSummary[], { process, nth = 1 }: Target): InstanceSummary {
  const candidates = all.filter(({ workflowType }) => process === undefined || workflowType === process);
  const instance = candidates[nth - 1];
  if (instance) return instance;
  const of = process === undefined ? '' : ` of "${process}"`;
  if (candidates.length === 0) throw new Error(`No instance${of} has been created.`);
  throw new Error(`There is no instance ${nth}${of}: only ${candidates.length} so far.`);
}

async function expect(host: ScenarioHost, { expectation, process, nth }: Expect): Promise<void> {
  const all = await host.instances();
  const differences = checkInstances(expectation, all);
  const needsOne = Object.keys(expectation).some((name) => name !== 'instances');
  const instance = needsOne ? targetOf(all, { process, nth }) : undefined;
  if (instance) {
    const open = expectation.sees ? await host.work(expectation.sees.element) : [];
    const work = open.filter(({ executionId }) => executionId === instance.executionId);
    const observed = { ...(await host.read(instance)), history: await host.history(instance), work };
    differences.push(...checkInstance(expectation, observed));
  }
  if (differences.length > 0) throw new Unmet(differences, instance);
}

async function complete(host: ScenarioHost, step: Action & { kind: 'complete' }): Promise<void> {
  const { element, variables, person, refused } = step;
  const work = select(await host.work(element), step);
  if (person && work.kind === 'job')
    throw new Error(`"${element}" is a job, which no person completes. Leave out "by".`);
  try {
    await (work.kind === 'job' ? host.completeJob(work, variables) : host.completeTask(work, variables, person));
  } catch (error) {
    if (refused !== undefined && error instanceof Error && 'code' in error && error.code === refused) return;
    throw error;
  }
  if (refused !== undefined) throw new Error(`Completing "${element}" was accepted, and not refused with ${refused}.`);
}

async function resolve(host: ScenarioHost, step: Action & { kind: 'resolve' }): Promise<void> {
  const { element, nth = 1, action, variables, code, effect } = step;
  const keys = await host.incidents(element);
  const key = keys[nth - 1];
  if (key !== undefined) return host.resolveIncident(key, { action, variables, code, effect });
  throw new Error(`"${element}" has no open incident${keys.length > 0 ? ` ${nth}: only ${keys.length}` : ''}.`);
}

/** Throws if the step finds nothing to act on, is refused, or expects what is not so. */
export async function performStep(host: ScenarioHost, step: Exclude<Action, { kind: 'deploy' }>): Promise<void> {
  switch (step.kind) {
    case 'start':
      return host.start(step.process, step.variables, step.by);
    case 'complete':
      return complete(host, step);
    case 'fail':
      return host.failJob(select(await host.work(step.element), step, 'job'), step.message, step.retryable ?? false);
    case 'throw':
      return host.throwFromJob(select(await host.work(step.element), step, 'job'), step.code, step.variables);
    case 'publish': {
      const { message: name, key: correlationKey, ttl, id: messageId, variables } = step;
      return host.publish({ name, correlationKey, ttl, messageId, variables });
    }
    case 'broadcast':
      return host.broadcast(step.signal, step.variables);
    case 'advance':
      return host.advance(step.duration);
    case 'set':
      return host.setVariables(targetOf(await host.instances(), step), step.variables);
    case 'resolve':
      return resolve(host, step);
    case 'activate':
      return host.activate(targetOf(await host.instances(), step), step.element);
    case 'cancel':
      return host.cancel(targetOf(await host.instances(), step));
    case 'terminate':
      return host.terminate(targetOf(await host.instances(), step));
    case 'expect':
      return expect(host, step);
  }
}
