import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

const OLDEST_VERSION = 15;

/** Not in the checkout, which the user that PostgreSQL runs as under root may be unable to enter. */
export const CONDA_PREFIX =
  userInfo().uid === 0 ? '/opt/millrace-postgres' : join(userInfo().homedir || tmpdir(), '.cache', 'millrace-postgres');

export const INSTALL_COMMAND =
  process.platform === 'darwin' ? 'brew install postgresql@17' : 'sudo apt-get install -y postgresql';

/** @param {string} parent @param {RegExp} pattern @returns {string[]} Its matching subfolders' `bin`, newest first. */
function versionedFolders(parent, pattern) {
  if (!existsSync(parent)) return [];
  return readdirSync(parent)
    .filter((name) => pattern.test(name))
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((name) => join(parent, name, 'bin'));
}

/** @param {string} folder @returns {boolean} */
function holdsServer(folder) {
  if (!existsSync(join(folder, 'initdb'))) return false;
  const { stdout } = spawnSync(join(folder, 'postgres'), ['--version'], { encoding: 'utf8' });
  return Number(/\d+/.exec(stdout ?? '')?.[0]) >= OLDEST_VERSION;
}

/** @param {string | undefined} folder @returns {string | undefined} It may hold links to only some of the programs. */
const followLinks = (folder) => folder && dirname(realpathSync(join(folder, 'initdb')));

/**
 * The folder that holds `initdb` and `postgres`, version 15 or later. POSTGRES_BIN overrides the search.
 * @returns {string | undefined}
 */
export function findPostgres() {
  if (process.env.POSTGRES_BIN) return followLinks([process.env.POSTGRES_BIN].find(holdsServer));
  const folders = [
    ...(process.env.PATH ?? '').split(delimiter).filter(Boolean),
    ...versionedFolders('/usr/lib/postgresql', /^\d+$/),
    ...versionedFolders('/usr', /^pgsql-\d+$/),
    ...versionedFolders('/opt/homebrew/opt', /^postgresql/),
    ...versionedFolders('/usr/local/opt', /^postgresql/),
    join(CONDA_PREFIX, 'bin'),
  ];
  return followLinks(folders.find(holdsServer));
}

/** @returns {string} */
export function missingPostgresMessage() {
  return process.env.POSTGRES_BIN
    ? `POSTGRES_BIN (${process.env.POSTGRES_BIN}) holds no PostgreSQL ${OLDEST_VERSION} or later. Correct or unset it.`
    : `PostgreSQL ${OLDEST_VERSION} or later was not found. Install it with: ${INSTALL_COMMAND}`;
}
