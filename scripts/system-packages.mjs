import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { run, TO_STDERR } from './run.mjs';

/** @param {string} command @param {string[]} [args] @returns {boolean} */
export function works(command, args = ['--version']) {
  return spawnSync(command, args, { stdio: 'ignore' }).status === 0;
}

/**
 * Does nothing where there is no apt-get, or no way to be root.
 * @param {string} title
 * @param {string[]} names The packages'.
 * @returns {Promise<void>}
 */
export async function installWithApt(title, ...names) {
  const isRoot = process.getuid?.() === 0;
  // `sudo -n` never asks for a password.
  if (!works('apt-get') || !(isRoot || works('sudo', ['-n', 'true']))) return;
  console.error(`Installing ${title} with apt-get…`);
  const prefix = [...(isRoot ? [] : ['sudo', '-n']), 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq'];
  for (const args of [['update'], ['install', '-y', '--no-install-recommends', ...names]]) {
    await run('env', [...prefix, ...args], { stdio: TO_STDERR });
  }
}

/** @param {string} name @returns {string | undefined} Its path. Servers are often in a folder that only root's PATH has. */
export function findProgram(name) {
  const folders = [...(process.env.PATH ?? '').split(delimiter).filter(Boolean), '/usr/sbin'];
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

/**
 * @param {string} name
 * @param {string[]} packages Debian's.
 * @returns {Promise<boolean>} Whether it is there now. If not, it has printed the command that gets it.
 */
export async function ensureProgram(name, packages) {
  if (!findProgram(name)) await installWithApt(name, ...packages);
  if (findProgram(name)) return true;
  console.error(`${name} was not found. Install it with: sudo apt-get install -y ${packages.join(' ')}`);
  return false;
}
