import { run, TO_STDERR } from '../run.mjs';
import { installWithApt, works } from '../system-packages.mjs';
import { CONDA_PREFIX, findPostgres, missingPostgresMessage } from './binaries.mjs';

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
  for (const install of process.env.POSTGRES_BIN
    ? []
    : [() => installWithApt('PostgreSQL', 'postgresql'), installWithConda]) {
    if (!findPostgres()) await install();
  }
  if (findPostgres()) return true;
  console.error(missingPostgresMessage());
  return false;
}
