import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { listEntries, listFiles, listLibraries, ROOT } from '../workspaces.mjs';
import { bundle } from './bundle.mjs';
import { declarations } from './declarations.mjs';
import { isPublished, publish } from './publish.mjs';
import { bundleWeb } from './web.mjs';

/**
 * @typedef {object} Target
 * @property {string} name
 * @property {string} dist
 * @property {string} entry
 * @property {(path: string) => boolean} isMadeFrom
 * @property {() => Promise<import('./publish.mjs').Files>} make
 */

/** @returns {[string, string][]} The path and hash of every file that some build is made from. */
function hashSources() {
  const sources = ['apps', 'packages', 'processes', 'migrations', 'scripts'].flatMap((folder) =>
    listFiles(ROOT, folder),
  );
  return ['package.json', 'package-lock.json', 'tsconfig.json', ...sources]
    .filter((path) => !/\.(?:spec\.ts|tgz)$/.test(path))
    .map((path) => [path, sha256(readFileSync(join(ROOT, path)))]);
}

/** @param {string | Buffer} content @returns {string} */
const sha256 = (content) => createHash('sha256').update(content).digest('hex');

/** @param {string} path @returns {boolean} */
const isNotWeb = (path) => !path.startsWith('apps/web/');

/** @type {Target} */
const WEB = {
  name: 'the web app',
  dist: join(ROOT, 'apps/web/dist'),
  entry: 'index.html',
  isMadeFrom: (path) => !/^(?:apps\/(?!web\/)|processes\/.*\.(?:ts|md)$|migrations\/)/.test(path),
  make: bundleWeb,
};

/** @type {Target} */
const COMMAND = {
  name: 'millrace',
  dist: join(ROOT, 'dist'),
  entry: 'main.js',
  isMadeFrom: isNotWeb,
  make: () => bundle(ROOT, { main: 'apps/cli/src/main.ts' }),
};

/** @param {import('../workspaces.mjs').Workspace} library @returns {Target} */
function libraryTarget(library) {
  const folder = join(ROOT, library.folder);
  const entries = listEntries(library);
  const make = async () => {
    const input = Object.fromEntries(entries.map(({ name, source }) => [name, source]));
    const code = await bundle(folder, input);
    return new Map([
      ...code,
      ...(await declarations(entries)),
      ['LICENSE', readFileSync(join(ROOT, 'LICENSE'), 'utf8')],
    ]);
  };
  return { name: library.manifest.name, dist: join(folder, 'dist'), entry: 'index.js', isMadeFrom: isNotWeb, make };
}

/** @returns {Promise<void>} Builds what is out of date. One target's failure does not hold the others back. */
export async function buildAll() {
  const sources = hashSources();
  const due = [COMMAND, WEB, ...listLibraries().map(libraryTarget)]
    .map((target) => ({ ...target, fingerprint: sha256(sources.filter(([path]) => target.isMadeFrom(path)).join()) }))
    .filter(({ dist, entry, fingerprint }) => !isPublished(dist, entry, fingerprint));
  if (due.length === 0) return;
  console.error(`Building ${due.map(({ name }) => name).join(', ')}…`);
  const failures = await Promise.all(
    due.map(({ name, dist, entry, make, fingerprint }) =>
      make().then(
        (files) => publish(dist, files, entry, fingerprint),
        (error) => `Cannot build ${name}: ${error.message}`,
      ),
    ),
  );
  if (failures.some(Boolean)) throw new Error(failures.filter(Boolean).join('\n'));
}
