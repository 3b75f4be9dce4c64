import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/**
 * @typedef {object} Manifest
 * @property {string} name
 * @property {string} version
 * @property {string} [license]
 * @property {boolean} [private]
 * @property {string | Record<string, string | { default: string }>} [exports]
 * @property {Record<string, string>} [dependencies]
 * @property {Record<string, string>} [peerDependencies]
 * @property {Record<string, string>} [devDependencies]
 */

/** @typedef {{ folder: string, manifest: Manifest }} Workspace `folder` is relative to the root, as in `apps/cli`. */

export const ROOT = dirname(dirname(fileURLToPath(import.meta.url)));

/** @param {string} folder @returns {Manifest} */
export function readManifest(folder) {
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
}

/** @param {string} [root] @returns {Workspace[]} */
export function listWorkspaces(root = ROOT) {
  return ['packages', 'apps']
    .filter((parent) => existsSync(join(root, parent)))
    .flatMap((parent) => readdirSync(join(root, parent)).map((name) => `${parent}/${name}`))
    .filter((folder) => existsSync(join(root, folder, 'package.json')))
    .map((folder) => ({ folder, manifest: readManifest(join(root, folder)) }));
}

/** @returns {Workspace[]} The workspaces that users install, and that therefore have a build of their own. */
export function listLibraries() {
  return listWorkspaces().filter(({ manifest }) => !manifest.private);
}

/**
 * A workspace's entry points. An export of `./dist/NAME.js` is built from `./src/NAME.ts`.
 * @param {Workspace} workspace
 * @returns {{ specifier: string, name: string, source: string }[]} `source` is relative to the root.
 */
export function listEntries({ folder, manifest: { name: packageName, exports = {} } }) {
  return Object.entries(typeof exports === 'string' ? { '.': exports } : exports).flatMap(([subpath, target]) => {
    const name = /^\.\/(?:dist|src)\/(.+)\.[jt]s$/.exec(typeof target === 'string' ? target : target.default)?.[1];
    return name ? [{ specifier: packageName + subpath.slice(1), name, source: `${folder}/src/${name}.ts` }] : [];
  });
}

/** @returns {Record<string, string>} A library's `exports` name its build; within the repository we want its source. */
export function sourceAliases() {
  // An alias also matches what starts with it, so subpaths come first.
  const entries = listLibraries()
    .flatMap(listEntries)
    .sort((a, b) => b.specifier.length - a.specifier.length);
  return Object.fromEntries(entries.map(({ specifier, source }) => [specifier, join(ROOT, source)]));
}

/** @param {string} specifier @returns {string} The package that an import such as `@scope/name/part` names. */
export function packageOf(specifier) {
  return specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
}

/**
 * Every file below a folder, without what is installed, built or hidden.
 * @param {string} root
 * @param {string} folder
 * @returns {string[]} Sorted paths, relative to `root`, with forward slashes.
 */
export function listFiles(root, folder) {
  if (!existsSync(join(root, folder))) return [];
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter(({ name }) => name !== 'node_modules' && name !== 'dist' && !name.startsWith('.'))
    .flatMap((entry) => (entry.isDirectory() ? listFiles(root, `${folder}/${entry.name}`) : `${folder}/${entry.name}`))
    .sort();
}
