import { isBuiltin } from 'node:module';
import { listEntries, listFiles, listWorkspaces, packageOf, readManifest } from '../workspaces.mjs';
import { findNodeGlobals } from './node-globals.mjs';
import { readImports } from './read.mjs';

/** @typedef {import('./read.mjs').Import} Import */
/** @typedef {import('../workspaces.mjs').Workspace} Workspace */

const CORE = ['xml', 'feel', 'dmn', 'bpmn', 'forms', 'engine'];
const PACKAGES = [...CORE, 'api', 'sdk', 'testing'];

/** Which of our packages the source in each folder may import. @type {Record<string, string[]>} */
const MAY_IMPORT = {
  'packages/xml': [],
  'packages/feel': [],
  'packages/api': [],
  'packages/dmn': ['xml', 'feel'],
  'packages/bpmn': ['xml', 'feel'],
  'packages/forms': ['feel'],
  'packages/engine': ['xml', 'feel', 'dmn', 'bpmn', 'forms'],
  'packages/testing': [...CORE, 'api'],
  'packages/sdk': ['api'],
  'apps/server': PACKAGES,
  'apps/web': PACKAGES,
  'apps/cli': [...PACKAGES, 'server'],
  migrations: [],
  processes: ['sdk', 'testing'],
};

/** Folders that are no packages. Each is built into one app, which imports it by path and declares what it needs. */
const PART_OF = new Map([
  ['migrations', 'apps/server'],
  ['processes', 'apps/cli'],
]);

const RUNS_IN_BROWSERS = new RegExp(`^packages/(?:(?:${CORE.join('|')})/|testing/(?!src/node/))|^apps/web/`);
const IS_TEST = /\.(?:spec|fixture)\.\w+$|^e2e\//;

/** @param {string} path @returns {string} The workspace or top-level folder that holds it. */
function homeOf(path) {
  return path.split('/', /^(?:apps|packages)\//.test(path) ? 2 : 1).join('/');
}

/** @param {string[]} starts @param {Map<string, Import[]>} imports @returns {Set<string>} */
function reachable(starts, imports) {
  const files = new Set(starts);
  for (const file of files) for (const { target } of imports.get(file) ?? []) if (target) files.add(target);
  return files;
}

/** @param {string} home @param {string} target @param {boolean} isTest @returns {string | undefined} */
function checkRelative(home, target, isTest) {
  const other = homeOf(target);
  if (other === home || PART_OF.get(other) === home || target === 'package.json') return undefined;
  if (isTest && !/^(?:apps|packages)\//.test(other)) return undefined;
  return `leaves ${home}. Import another package by its name, as @millrace/NAME.`;
}

/** @param {string} path @returns {string | undefined} `app`, `shared` or `features/NAME`, if it is in the web app. */
function webPartOf(path) {
  return /^apps\/web\/src\/(app|shared|features\/[^/]+)\//.exec(path)?.[1];
}

/** @param {string} file @param {string} target @returns {string | undefined} */
function checkWebParts(file, target) {
  const [from, to] = [webPartOf(file), webPartOf(target)];
  if (!from || from === 'app' || to === from || to === 'shared') return undefined;
  return `leaves ${from}. Only \`app\` combines features: move what both need to \`shared\`.`;
}

/** @param {string} home @param {Import} imported @returns {string | undefined} */
function checkDirection(home, { specifier, typeOnly }) {
  const allowed = MAY_IMPORT[home];
  if (!allowed) return `is in ${home}, which has no place in the order yet. Give it one in scripts/imports/check.mjs.`;
  if (!allowed.includes(packageOf(specifier).replace('@millrace/', ''))) {
    return `points the wrong way. Of our packages, ${home} may import ${allowed.join(', ') || 'none'}.`;
  }
  if (home === 'apps/web' && specifier === '@millrace/api' && !typeOnly) {
    return 'must be `import type`: its schemas would be shipped to every browser.';
  }
  return home === 'packages/sdk' && !typeOnly
    ? 'must be `import type`: the SDK takes only types from the API.'
    : undefined;
}

/** @param {string} root @returns {string[]} One line for each breach, as `file:line: what is wrong`. */
export function checkImports(root) {
  const workspaces = listWorkspaces(root);
  const entries = workspaces.flatMap(listEntries);
  const files = ['apps', 'packages', 'e2e', ...PART_OF.keys()]
    .flatMap((folder) => listFiles(root, folder))
    .filter((file) => /\.(?:[cm]?[jt]s|tsx)$/.test(file));
  const imports = new Map(files.map((file) => [file, readImports(root, file)]));

  // Test code is the specs, and the helpers that they import and no entry point does.
  const shipped = reachable(
    [...entries.map(({ source }) => source), 'apps/cli/src/main.ts', 'apps/web/src/main.tsx'],
    imports,
  );
  const tested = reachable(
    files.filter((file) => IS_TEST.test(file)),
    imports,
  );
  const isTest = (/** @type {string} */ file) => tested.has(file) && !shipped.has(file);
  const runsInBrowsers = (/** @type {string} */ file) => RUNS_IN_BROWSERS.test(file) && !isTest(file);

  const rootManifest = readManifest(root);
  const declaredAnywhere = [rootManifest, ...workspaces.map(({ manifest }) => manifest)].flatMap((manifest) =>
    Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies, ...manifest.devDependencies }),
  );

  /** @param {string} file @param {Import} imported @returns {string | undefined} */
  const checkThirdParty = (file, { specifier }) => {
    const name = packageOf(specifier);
    if (isTest(file)) {
      // A folder with a manifest of its own, such as a benchmark's rival, installs its own libraries.
      return declaredAnywhere.includes(name) || file.startsWith('e2e/bench/')
        ? undefined
        : `is not declared. Run: npm i -D ${name}`;
    }
    const folder = PART_OF.get(homeOf(file)) ?? homeOf(file);
    const manifest = workspaces.find((workspace) => workspace.folder === folder)?.manifest;
    if (Object.hasOwn({ ...manifest?.dependencies, ...manifest?.peerDependencies }, name)) return undefined;
    return `is not a dependency of ${folder}. Run: npm i -w ${folder} ${name}`;
  };

  /** @param {string} file @param {Import} imported @returns {string | undefined} */
  const check = (file, imported) => {
    const { specifier, target } = imported;
    if (target) return checkRelative(homeOf(file), target, isTest(file)) ?? checkWebParts(file, target);
    if (isBuiltin(specifier))
      return runsInBrowsers(file) ? "is Node's, and this code also runs in browsers." : undefined;
    if (!specifier.startsWith('@millrace/')) return checkThirdParty(file, imported);
    if (!entries.some((entry) => entry.specifier === specifier)) return 'is not an entry point of any of our packages.';
    return isTest(file) ? undefined : checkDirection(homeOf(file), imported);
  };

  const badImports = [...imports].flatMap(([file, list]) =>
    list.flatMap((imported) => {
      const problem = check(file, imported);
      return problem ? `${file}:${imported.line}: '${imported.specifier}' ${problem}` : [];
    }),
  );
  const nodeGlobals = findNodeGlobals(root, files.filter(runsInBrowsers)).map(
    ({ file, line, message }) => `${file}:${line}: ${message} This code also runs in browsers.`,
  );
  return [...badImports, ...nodeGlobals];
}
