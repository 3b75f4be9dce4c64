import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/**
 * @typedef {object} Manifest
 * @property {string} name
 * @property {string} version
 * @property {string} [license]
 * @property {boolean} [private]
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

/** @returns {Record<string, string>} A library's `exports` name its build; within the repository we want its source. */
export function sourceAliases() {
  return Object.fromEntries(
    listLibraries().map(({ folder, manifest }) => [manifest.name, join(ROOT, folder, 'src/index.ts')]),
  );
}
