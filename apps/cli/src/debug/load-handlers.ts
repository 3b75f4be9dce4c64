import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { JobHandlers } from '@millrace/sdk';
import { Failure, messageOf, WRONG_USAGE } from '../failure.ts';

const TYPESCRIPT_HINT =
  "If this Node does not run TypeScript, compile it, or give it a loader: NODE_OPTIONS='--import tsx'.";

interface Exports {
  handlers?: unknown;
  default?: unknown;
}

const isObject = (value: unknown): value is Exports => typeof value === 'object' && value !== null;

/** CommonJS has its exports one level further in. */
function handlersOf(exports: Exports, isOutermost = true): unknown {
  const { handlers, default: main } = exports;
  if (isObject(handlers)) return handlers;
  if (!isObject(main)) return undefined;
  return (isOutermost && handlersOf(main, false)) || main;
}

export async function loadHandlers(path: string): Promise<JobHandlers> {
  if (!existsSync(path)) throw new Failure(`${path} does not exist. Check the path.`, WRONG_USAGE);
  let exports: Exports;
  try {
    exports = await import(pathToFileURL(path).href);
  } catch (error) {
    const hint = /\.[cm]?ts$/.test(path) ? `\n${TYPESCRIPT_HINT}` : '';
    throw new Failure(`${path} could not be loaded: ${messageOf(error)}${hint}`, WRONG_USAGE);
  }
  const handlers = handlersOf(exports);
  // The SDK checks each of them.
  if (handlers) return handlers as JobHandlers;
  const example = "export default { 'charge-card': chargeCard }";
  throw new Failure(`${path} exports no handlers. Export them as "handlers", or as in: ${example}`, WRONG_USAGE);
}
