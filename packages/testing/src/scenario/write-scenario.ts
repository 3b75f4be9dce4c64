import type { Json } from '@millrace/feel';
import { DEFAULT_CLOCK } from '../host/memory-host.ts';
import type { Action } from './scenario.ts';

export interface ScenarioDraft {
  name: string;
  clock: string;
  deploy: string[];
  steps: Action[];
}

const WIDTH = 120;
const PLAIN = /^[A-Za-z_][\w.-]*(?: [\w.-]+)*$/;
const RESERVED = /^(?:true|false|null)$/i;
/** JSON leaves these as they are, but YAML or an editor may take them for line ends, or drop them. */
const UNPRINTABLE = /[\u007f-\u00a0\u2028\u2029\ufeff\ufffe\uffff]/g;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

const textOf = (text: string): string =>
  PLAIN.test(text) && !RESERVED.test(text) ? text : JSON.stringify(text).replaceAll(UNPRINTABLE, escaped);

const entriesOf = (object: object): [string, Json][] =>
  Object.entries(object).filter(([, value]) => value !== undefined);

function inline(value: unknown): string {
  if (typeof value === 'string') return textOf(value);
  // Written as digits, such a number would be refused as one that cannot be kept exactly.
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) return value.toExponential();
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  const entries = entriesOf(value).map(([name, part]) => `${textOf(name)}: ${inline(part)}`);
  return entries.length === 0 ? '{}' : `{ ${entries.join(', ')} }`;
}

/** On one line if it fits, or else with a line for each of its parts. */
function linesOf(head: string, value: unknown, indent: string): string[] {
  const line = `${head} ${inline(value)}`;
  if (line.length <= WIDTH || typeof value !== 'object' || value === null) return [line];
  const parts = entriesOf(value).flatMap(([name, part]) =>
    linesOf(indent + (Array.isArray(value) ? '-' : `${textOf(name)}:`), part, `${indent}  `),
  );
  return parts.length === 0 ? [line] : [head, ...parts];
}

/** A step's fields as the file names them. What has its default value is left out. */
function fieldsOf(step: Action): unknown {
  const unlessEmpty = 'variables' in step && Object.keys(step.variables).length === 0 ? { variables: undefined } : {};
  const { kind: _kind, ...fields } = { ...step, ...unlessEmpty };
  switch (step.kind) {
    case 'advance':
      return step.duration;
    case 'deploy':
      return step.paths;
    case 'expect':
      return { process: step.process, nth: step.nth, ...step.expectation };
    case 'set':
      return { ...fields, variables: step.variables };
    case 'complete':
      return { ...fields, person: undefined, ...step.person };
    case 'publish':
      return { ...fields, key: step.key || undefined, ttl: step.ttl === 'PT0S' ? undefined : step.ttl };
    case 'resolve':
      return { ...fields, action: step.action === 'retry' ? undefined : step.action };
    default:
      return fields;
  }
}

/** The YAML that `parseScenario` reads back as these steps. */
export function writeScenario({ name, clock, deploy, steps }: ScenarioDraft): string {
  return [
    `name: ${textOf(name)}`,
    ...linesOf('deploy:', deploy, '  '),
    ...(Date.parse(clock) === Date.parse(DEFAULT_CLOCK) ? [] : [`clock: ${textOf(clock)}`]),
    'steps:',
    ...steps.flatMap((step) => linesOf(`  - ${step.kind}:`, fieldsOf(step), '      ')),
    '',
  ].join('\n');
}
