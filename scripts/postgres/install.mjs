import { spawnSync } from 'node:child_process';
import { run, TO_STDERR } from '../run.mjs';
import { CONDA_PREFIX, findPostgres, missingPostgresMessage } from './binaries.mjs';

/** @param {string} command @param {string[]} [args] @returns {boolean} */
function works(command, args = ['--version']) {
  return spawnSync(command, args, { stdio: 'ignore' }).status === 0;
}

/** @returns {Promise<void>} */
async function installWithApt() {
  const isRoot = process.getuid?.() === 0;
  // `sudo -n` never asks for a password.
  if (!works('apt-get') || !(isRoot || works('sudo', ['-n', 'true']))) return;
  console.error('Installing PostgreSQL with apt-get…');
  const prefix = [...(isRoot ? [] : ['sudo', '-n']), 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq'];
  for (const args of [['update'], ['install', '-y', '--no-install-recommends', 'postgresql']]) {
    await run('env', [...prefix, ...args], { stdio: TO_STDERR });
  }
}

/** @returns {Promise<void>} */
async function installWithConda() {
  const conda = ['micromamba', 'mamba', 'conda'].find((command) => works(command));
  if (!conda) return;
  console.error(`Installing PostgreSQL from conda-forge into ${CONDA_PREFIX}…`);
  const args = ['create', '-q', '-y', '-p', CONDA_PREFIX, '--override-channels', '-c', 'conda-forge', 'postgresql>=15'];
  await run(conda, args, { stdio: TO_STDERR });
}

/** @returns {Promise<boolean>} Whether PostgreSQL is there now. If not, it has printed the command that gets it. */
export async function ensurePostgres() {
  for (const install of process.env.POSTGRES_BIN ? [] : [installWithApt, installWithConda]) {
    if (!findPostgres()) await install();
  }
  if (findPostgres()) return true;
  console.error(missingPostgresMessage());
  return false;
}
