import type { InstanceCommand, Wait } from '@millrace/engine';
import type { InstanceSummary, ScenarioHost } from '../scenario/scenario-host.ts';
import type { Instance, OpenWait } from './instances.ts';
import { MemoryHost, type HostOptions } from './memory-host.ts';
import { completionOf, whoIs } from './people.ts';
import { Refusal } from './refusal.ts';
import { answerTo, eventsOf, summaryOf, viewOf, workOf } from './views.ts';

function found<Found>(value: Found | undefined, what: string, key: string): Found {
  if (value !== undefined) return value;
  throw new Refusal({ code: `${what.toUpperCase()}_NOT_FOUND`, message: `No open ${what} has the key "${key}".` });
}

/** A fresh engine in memory, for one scenario. */
export const memoryScenarioHost = (options: HostOptions = {}): ScenarioHost => scenarioHostOn(new MemoryHost(options));

/** For a caller that also looks into the engine between the steps. */
export function scenarioHostOn(host: MemoryHost): ScenarioHost {
  const instanceOf = ({ executionId }: InstanceSummary): Instance =>
    found(host.instance(executionId), 'workflow', executionId);

  function answer<Kind extends Wait['kind']>(
    kind: Kind,
    key: string,
    commandFor: (open: OpenWait<Kind>) => InstanceCommand,
  ): void {
    const open = found(host.wait(kind, key), kind, key);
    host.send(open.instance, commandFor(open));
  }

  return {
    deploy: async (resources) => host.deploy(resources),
    start: async (processId, variables, by) =>
      void host.start(processId, variables, by === undefined ? {} : { starter: whoIs(by) }),
    completeJob: async ({ key }, variables) =>
      answer('job', key, (job) => ({ type: 'CompleteJob', ...answerTo(job, host.now), variables })),
    failJob: async ({ key }, message, retryable) =>
      answer('job', key, (job) => ({
        type: 'FailJob',
        ...answerTo(job, host.now),
        failure: { message, retryable },
      })),
    throwFromJob: async ({ key }, code, variables) =>
      answer('job', key, (job) => ({ type: 'ThrowFromJob', ...answerTo(job, host.now), code, variables })),
    completeTask: async ({ key }, variables, person) =>
      answer('task', key, ({ wait }) => completionOf(wait, variables, person)),
    resolveIncident: async (key, resolution) =>
      answer('incident', key, ({ wait: { serial } }) => ({ type: 'ResolveIncident', serial, ...resolution })),
    publish: async ({ ttl, ...message }) => host.publish(message, ttl),
    broadcast: async (name, variables) => host.broadcast(name, variables),
    advance: async (duration) => host.advance(duration),
    setVariables: async (instance, variables) => void host.send(instanceOf(instance), { type: 'Modify', variables }),
    activate: async (instance, elementId) =>
      void host.send(instanceOf(instance), { type: 'Modify', variables: {}, activate: [elementId] }),
    cancel: async (instance) => void host.send(instanceOf(instance), { type: 'Cancel' }),
    terminate: async (instance) => void host.send(instanceOf(instance), { type: 'Terminate' }),

    instances: async () => host.instances().map(summaryOf),
    read: async (instance) => viewOf(instanceOf(instance)),
    history: async (instance) => eventsOf(instanceOf(instance)),
    work: async (elementId) =>
      host
        .waits('job', 'task')
        .filter(({ wait }) => wait.elementId === elementId)
        .map(workOf),
    incidents: async (elementId) =>
      host.waits('incident').flatMap(({ key, wait }) => (wait.elementId === elementId ? [key] : [])),
  };
}
