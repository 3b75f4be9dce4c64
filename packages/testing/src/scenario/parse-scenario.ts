import { parseInstant } from '@millrace/bpmn';
import { decodeText, XmlError } from '@millrace/xml';
import { DEFAULT_CLOCK } from '../host/memory-host.ts';
import { readPaths, readStep, readTime } from './read-steps.ts';
import { ScenarioError, type Scenario } from './scenario.ts';
import { parseYaml } from './yaml-value.ts';

export const MAX_SCENARIO_BYTES = 2 * 1024 * 1024;

function textOf(content: Uint8Array | string): string {
  if (content.length > MAX_SCENARIO_BYTES) {
    throw new ScenarioError(`The file is larger than the limit of ${MAX_SCENARIO_BYTES} bytes. Split it.`);
  }
  try {
    return decodeText(content).replaceAll(/\r\n?/g, '\n');
  } catch (error) {
    throw error instanceof XmlError ? new ScenarioError(error.problem.message, error.problem.line) : error;
  }
}

/** Reads a scenario's YAML, as any editor saves it. Throws `ScenarioError`. */
export function parseScenario(content: Uint8Array | string): Scenario {
  const root = parseYaml(textOf(content));
  const fields = root.fields('name', 'why', 'deploy', 'clock', 'steps', 'rejected');
  const deploy = fields.required('deploy');
  const clock = fields.optional('clock');
  const head = {
    name: fields.optional('name')?.name(),
    why: fields.optional('why')?.text(),
    clock: clock ? new Date(parseInstant(readTime(clock, parseInstant))).toISOString() : DEFAULT_CLOCK,
    deploy: { paths: readPaths(deploy), line: deploy.line },
  };

  const rejected = fields.optional('rejected');
  if (rejected) {
    fields.optional('steps')?.fail('cannot run if the deployment is "rejected". Keep one of the two.');
    const element = rejected.fields('element').required('element').name();
    return { ...head, steps: [], rejected: { element, line: rejected.line } };
  }
  const steps = fields.required('steps');
  const items = steps.list();
  return items.length > 0 ? { ...head, steps: items.map(readStep) } : steps.fail('must hold at least one step.');
}
