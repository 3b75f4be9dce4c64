import { join } from 'node:path';
import { promisify } from 'node:util';
import { brotliCompress, constants, gzip } from 'node:zlib';
import { ROOT, sourceAliases } from '../workspaces.mjs';
import { collectLicences } from './bundle.mjs';
import { leanFormJs } from './lean-form-js.mjs';

const COMPRESSIBLE = /^assets\/.*\.(?:js|css|svg)$/;
/** The highest quality, 11, takes twenty times as long. */
const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } };

/** @param {import('vite').Rolldown.OutputBundle[string][]} files */
const moduleIdsIn = (files) => files.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));

/** @returns {Promise<import('./publish.mjs').Files>} The web app, with a `.gz` and a `.br` beside each text asset. */
export async function bundleWeb() {
  // Vite reads it to choose between React's builds, and a test runner sets it to `test`.
  process.env.NODE_ENV = 'production';
  const [{ build }, { default: react }] = await Promise.all([import('vite'), import('@vitejs/plugin-react')]);
  // A worker is built on its own, and comes out as an asset that does not tell what is in it.
  /** @type {string[]} */
  const inWorkers = [];
  /** @type {import('vite').Plugin} */
  const listing = {
    name: 'list-modules',
    generateBundle: (_options, bundle) => void inWorkers.push(...moduleIdsIn(Object.values(bundle))),
  };
  const { output } = /** @type {import('vite').Rolldown.RolldownOutput} */ (
    await build({
      configFile: false,
      envDir: false,
      root: join(ROOT, 'apps/web'),
      cacheDir: join(ROOT, '.cache/vite'),
      logLevel: 'error',
      plugins: [react(), leanFormJs()],
      worker: { plugins: () => [listing] },
      resolve: { alias: sourceAliases(), dedupe: ['preact'] },
      build: { write: false, reportCompressedSize: false, modulePreload: { polyfill: false } },
    })
  );

  /** @type {import('./publish.mjs').Files} */
  const files = new Map(output.map((file) => [file.fileName, file.type === 'chunk' ? file.code : file.source]));
  const compressing = [...files]
    .filter(([name]) => COMPRESSIBLE.test(name))
    .map(async ([name, content]) => {
      files.set(`${name}.gz`, await promisify(gzip)(content, { level: 9 }));
      files.set(`${name}.br`, await promisify(brotliCompress)(content, BROTLI));
    });
  await Promise.all(compressing);
  return files.set('THIRD-PARTY-LICENSES.txt', collectLicences([...moduleIdsIn(output), ...inWorkers]));
}
