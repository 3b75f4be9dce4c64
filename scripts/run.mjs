import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { join } from 'node:path';
import { ROOT } from './workspaces.mjs';

/** @type {NodeJS.Signals[]} */
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** For set-up, whose progress must stay out of the output that a caller may be parsing. @type {import('node:child_process').StdioOptions} */
export const TO_STDERR = ['ignore', 2, 2];

/**
 * Runs a program from the repository's root. A signal is passed on to it, and ends this process once it has ended.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {Promise<number>} Its exit status.
 */
export function run(command, args, options = {}) {
  const child = spawn(command, args, { cwd: ROOT, stdio: 'inherit', ...options });
  let interrupted = false;
  const passOn = (/** @type {NodeJS.Signals} */ signal) => {
    interrupted = true;
    child.kill(signal);
  };
  for (const signal of SIGNALS) process.on(signal, passOn);
  return new Promise((resolve) => {
    child.on('error', (error) => console.error(`Cannot run ${command}: ${error.message}`));
    child.on('close', (code, signal) => {
      for (const name of SIGNALS) process.off(name, passOn);
      const status = signal ? 128 + constants.signals[signal] : Math.abs(code ?? 1);
      if (interrupted) process.exit(status || 1);
      resolve(status);
    });
  });
}

/** @param {string} script @param {string[]} [args] @param {import('node:child_process').SpawnOptions} [options] @returns {Promise<number>} */
export function runNode(script, args = [], options = {}) {
  return run(process.execPath, [join(ROOT, script), ...args], options);
}
