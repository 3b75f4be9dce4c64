import { spawnSync } from 'node:child_process';
import { run, TO_STDERR } from './run.mjs';

/** @param {string} command @param {string[]} [args] @returns {boolean} */
export function works(command, args = ['--version']) {
  return spawnSync(command, args, { stdio: 'ignore' }).status === 0;
}

/**
 * Does nothing where there is no apt-get, or no way to be root.
 * @param {string} title
 * @param {string} name The package's.
 * @returns {Promise<void>}
 */
export async function installWithApt(title, name) {
  const isRoot = process.getuid?.() === 0;
  // `sudo -n` never asks for a password.
  if (!works('apt-get') || !(isRoot || works('sudo', ['-n', 'true']))) return;
  console.error(`Installing ${title} with apt-get…`);
  const prefix = [...(isRoot ? [] : ['sudo', '-n']), 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq'];
  for (const args of [['update'], ['install', '-y', '--no-install-recommends', name]]) {
    await run('env', [...prefix, ...args], { stdio: TO_STDERR });
  }
}
