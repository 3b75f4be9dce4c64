import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { run, TO_STDERR } from './run.mjs';
import { ROOT } from './workspaces.mjs';

/** @typedef {Record<string, { version?: string, optional?: boolean }>} LockedPackages */

const INSTALLER = join(ROOT, '.cache', 'installing');
const RETRY_MS = 250;

/** npm hands its own flags to the scripts that it runs; these would turn our install into something else. */
const INHERITED_FLAG = /^npm_config_(?:dry_run|global|workspaces?|omit|production|package_lock(?:_only)?|json)$/i;

/** @param {string} file @returns {LockedPackages} */
function readLock(file) {
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).packages : {};
}

/**
 * Compares the lock file with npm's own record of what it installed, so an install by hand counts too.
 * @param {string} [root]
 * @returns {boolean}
 */
export function isInstalled(root = ROOT) {
  const installed = readLock(join(root, 'node_modules', '.package-lock.json'));
  return Object.entries(readLock(join(root, 'package-lock.json'))).every(([path, wanted]) => {
    if (!path.includes('node_modules/')) return true;
    const found = installed[path];
    return found ? found.version === wanted.version : wanted.optional === true;
  });
}

/** @returns {boolean} False while another process installs. */
function becomeInstaller() {
  mkdirSync(join(ROOT, '.cache'), { recursive: true });
  try {
    writeFileSync(INSTALLER, String(process.pid), { flag: 'wx' });
    return true;
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EEXIST') throw error;
  }
  try {
    process.kill(Number(readFileSync(INSTALLER, 'utf8')), 0);
  } catch {
    rmSync(INSTALLER, { force: true });
  }
  return false;
}

/** @returns {Promise<boolean>} Whether the dependencies are there now. No package's install script is run. */
export async function ensureInstalled() {
  if (isInstalled()) return true;
  if (!becomeInstaller()) {
    console.error(`Waiting for another install to end. If none is running, remove ${INSTALLER}.`);
    while (!becomeInstaller()) await setTimeout(RETRY_MS);
  }
  try {
    if (isInstalled()) return true;
    console.error('Installing dependencies…');
    // `npm ci` empties node_modules first, which would pull it from under whatever is running.
    const command = existsSync(join(ROOT, 'node_modules', '.package-lock.json')) ? ['install', '--no-save'] : ['ci'];
    const args = [...command, '--ignore-scripts', '--include=dev', '--include=optional', '--no-audit', '--no-fund'];
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED_FLAG.test(name)));
    return (await run('npm', args, { env, stdio: TO_STDERR, shell: process.platform === 'win32' })) === 0;
  } finally {
    rmSync(INSTALLER, { force: true });
  }
}
