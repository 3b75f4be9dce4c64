import { DEFAULT_LIMITS, MAX_SERIAL, type EngineLimits } from '@millrace/engine';
import { DEFAULT_BUDGET } from '@millrace/feel';
import { SetupError } from './setup-error.ts';

const MIB = 1024 * 1024;

/** Each is set by an environment variable: `bodyBytes` by `MILLRACE_LIMIT_BODY_BYTES`, and so on. */
export class Limits implements Required<EngineLimits> {
  bodyBytes: number = 2 * MIB;
  deploymentBytes: number = 20 * MIB;
  attachmentBytes: number = 10 * MIB;
  /** For each namespace, with those in the bin. */
  projects: number = 500;
  projectFiles: number = 200;
  projectFileBytes: number = 5 * MIB;
  projectBytes: number = 16 * MIB;
  /** Named ones. As many automatic ones are kept besides. */
  projectVersions: number = 200;
  projectComments: number = 2000;
  /** The instances of one bulk operation. */
  operationInstances: number = 100_000;
  jsonDepth: number = 100;
  checkpointBytes: number = 64 * 1024;
  pollMs: number = 60_000;
  defaultLeaseMs: number = 30_000;
  idempotencyMs: number = 24 * 3_600_000;
  /** Requests that may wait for one partition's next commit. */
  queuedRequests: number = 10_000;
  /** A worker that has had no poll open for this long is not polling. */
  workerSilenceMs: number = 30_000;
  workerMemoryMs: number = 24 * 3_600_000;
  /** For each namespace. */
  unmatchedMessages: number = 10_000;
  unmatchedMs: number = 7 * 24 * 3_600_000;
  /** For each namespace. */
  alertRules: number = 100;
  sessionMs: number = 14 * 24 * 3_600_000;
  sessionIdleMs: number = 3 * 24 * 3_600_000;
  signInLinkMs: number = 24 * 3_600_000;
  /** Wrong passwords within `signInWindowMs`: for one account from one address, for one account, from one address. */
  signInFailures: number = 10;
  accountFailures: number = 30;
  addressFailures: number = 100;
  signInWindowMs: number = 15 * 60_000;
  connections: number = 20;
  /** How long a node serves on after it is told to stop, with `/readyz` failing. */
  drainMs: number = 0;
  historyWarningEvents: number = 20_000;
  historyWarningBytes: number = 10_000_000;
  historyEvents: number = DEFAULT_LIMITS.historyEvents;
  historyBytes: number = DEFAULT_LIMITS.historyBytes;
  serials: number = DEFAULT_LIMITS.serials;
  variableBytes: number = DEFAULT_LIMITS.variableBytes;
  activeIterations: number = DEFAULT_LIMITS.activeIterations;
  activeElements: number = DEFAULT_LIMITS.activeElements;
  keptMessages: number = DEFAULT_LIMITS.keptMessages;
  stepsPerCommand: number = DEFAULT_LIMITS.stepsPerCommand;
  expressionSteps: number = DEFAULT_BUDGET;
  callDepth: number = DEFAULT_LIMITS.callDepth;
}

const PREFIX = 'MILLRACE_LIMIT_';
const HIGHEST: Partial<Limits> = { serials: MAX_SERIAL, jsonDepth: 1000, pollMs: 2 ** 31 - 1, drainMs: 2 ** 31 - 1 };

export const limitVariable = (name: keyof Limits): string => PREFIX + name.replaceAll(/[A-Z]/g, '_$&').toUpperCase();

export function readLimits(env: NodeJS.ProcessEnv): Limits {
  const limits = new Limits();
  const names = new Map((Object.keys(limits) as (keyof Limits)[]).map((name) => [limitVariable(name), name]));
  for (const [variable, text = ''] of Object.entries(env)) {
    if (!variable.startsWith(PREFIX) || text === '') continue;
    const name = names.get(variable);
    if (!name) throw new SetupError(`${variable} is not a limit. The limits are: ${[...names.keys()].join(', ')}.`);
    const highest = HIGHEST[name] ?? 2 ** 40;
    const lowest = name === 'drainMs' ? 0 : 1;
    if (!/^\d+$/.test(text.trim()) || Number(text) < lowest || Number(text) > highest) {
      throw new SetupError(`${variable} is "${text}". Set it to a whole number from ${lowest} to ${highest}.`);
    }
    limits[name] = Number(text);
  }
  return limits;
}
