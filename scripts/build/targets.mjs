import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { listEntries, listFiles, listLibraries, ROOT } from '../workspaces.mjs';
import { bundle } from './bundle.mjs';
import { declarations } from './declarations.mjs';
import { isPublished, publish } from './publish.mjs';

/** @typedef {{ name: string, dist: string, entry: string, make: () => Promise<Map<string, string>> }} Target */

/** @returns {string} Changes whenever something changes that a build is made from. */
function fingerprintSources() {
  const sources = ['apps', 'packages', 'processes', 'migrations', 'scripts'].flatMap((folder) =>
    listFiles(ROOT, folder),
  );
  const hash = createHash('sha256');
  for (const path of ['package.json', 'package-lock.json', 'tsconfig.json', ...sources]) {
    if (!/\.(?:spec\.ts|tgz)$/.test(path)) hash.update(`${path}\0`).update(readFileSync(join(ROOT, path)));
  }
  return hash.digest('hex');
}

/** @type {Target} */
const COMMAND = {
  name: 'millrace',
  dist: join(ROOT, 'dist'),
  entry: 'main.js',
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
  return { name: library.manifest.name, dist: join(folder, 'dist'), entry: 'index.js', make };
}

/** @returns {Promise<void>} Builds what is out of date. One target's failure does not hold the others back. */
export async function buildAll() {
  const fingerprint = fingerprintSources();
  const due = [COMMAND, ...listLibraries().map(libraryTarget)].filter(
    ({ dist, entry }) => !isPublished(dist, entry, fingerprint),
  );
  if (due.length === 0) return;
  console.error(`Building ${due.map(({ name }) => name).join(', ')}…`);
  const failures = await Promise.all(
    due.map(({ name, dist, entry, make }) =>
      make().then(
        (files) => publish(dist, files, entry, fingerprint),
        (error) => `Cannot build ${name}: ${error.message}`,
      ),
    ),
  );
  if (failures.some(Boolean)) throw new Error(failures.filter(Boolean).join('\n'));
}
