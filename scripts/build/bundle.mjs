import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { rolldown } from 'rolldown';
import { packageOf, readManifest, ROOT, sourceAliases } from '../workspaces.mjs';

const RELATIVE_URL = /new URL\(\s*'(\.[^']*)',\s*import\.meta\.url,?\s*\)/g;

/**
 * Keeps `new URL('./file', import.meta.url)` in our source true once that source is a chunk in `dist`. A script becomes
 * an entry of its own, for a thread to start from; anything else is found at its place in the package.
 * @param {string} dist
 * @returns {import('rolldown').Plugin}
 */
function keepRelativeUrls(dist) {
  return {
    name: 'keep-relative-urls',
    transform: {
      filter: { id: { exclude: /node_modules/ }, code: 'import.meta.url' },
      handler(code, id) {
        return code.replace(RELATIVE_URL, (original, /** @type {string} */ path) => {
          const target = join(dirname(id), path);
          if (!existsSync(target)) return original;
          if (target.endsWith('.mjs')) {
            const chunk = this.emitFile({ type: 'chunk', id: target, name: basename(target, '.mjs') });
            return `new URL(import.meta.ROLLUP_FILE_URL_${chunk})`;
          }
          const moved = (relative(dist, target).replaceAll('\\', '/') || '.') + (path.endsWith('/') ? '/' : '');
          return `new URL(${JSON.stringify(moved)}, import.meta.url)`;
        });
      },
    },
  };
}

/** @param {string[]} moduleIds @returns {string} The notices that the bundled libraries' licences ask us to pass on. */
export function collectLicences(moduleIds) {
  const folders = new Set(
    moduleIds.flatMap((id) => /^[^\0].*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(id) ?? []),
  );
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license = 'see below' } = readManifest(folder);
    const texts = readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isFile() && /^(?:licen[cs]e|notice|copying)/i.test(entry.name))
      .map((entry) => readFileSync(join(folder, entry.name), 'utf8').trim());
    return [`${name} ${version} (${license})`, ...texts].join('\n\n');
  });
  return ['This build contains the libraries that follow, if any.', ...notices].join(`\n\n${'-'.repeat(80)}\n\n`);
}

/**
 * Bundles everything that the entries import, except what the package's own manifest has npm install beside it.
 * @param {string} packageDir
 * @param {Record<string, string>} input Entry names and their sources.
 * @param {import('rolldown').Plugin[]} [plugins] They see the source first.
 * @returns {Promise<Map<string, string>>} The files for the package's `dist`.
 */
export async function bundle(packageDir, input, plugins = []) {
  const { dependencies, peerDependencies } = readManifest(packageDir);
  const installed = new Set(Object.keys({ ...dependencies, ...peerDependencies }));
  const build = await rolldown({
    cwd: ROOT,
    input,
    platform: 'node',
    // No chunk may import from an entry: entries keep their names from one build to the next.
    preserveEntrySignatures: 'strict',
    tsconfig: join(ROOT, 'tsconfig.json'),
    resolve: { alias: sourceAliases() },
    external: (specifier) => installed.has(packageOf(specifier)) && !specifier.startsWith('@millrace/'),
    plugins: [...plugins, keepRelativeUrls(join(packageDir, 'dist'))],
    onLog(level, log, report) {
      // Libraries name optional drivers that we do not install; in our own source a missing import is a fault.
      if (log.id?.includes('node_modules') || log.code === 'PLUGIN_TIMINGS') return;
      report(log.code === 'UNRESOLVED_IMPORT' ? 'error' : level, log);
    },
  });
  try {
    const { output } = await build.generate({
      chunkFileNames: '[name]-[hash].js',
      // NestJS and TypeORM identify classes by name.
      keepNames: true,
    });
    const chunks = output.filter((file) => file.type === 'chunk');
    const files = new Map(chunks.map(({ fileName, code }) => [fileName, code]));
    return files.set('THIRD-PARTY-LICENSES.txt', collectLicences(chunks.flatMap(({ moduleIds }) => moduleIds)));
  } finally {
    await build.close();
  }
}
