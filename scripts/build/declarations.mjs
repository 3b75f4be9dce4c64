import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { promisify } from 'node:util';
import { listEntries, listWorkspaces, ROOT } from '../workspaces.mjs';

/** A comment, whose examples must stay as they are, or an import's specifier. */
const COMMENT_OR_SPECIFIER = /\/\*\*[\s\S]*?\*\/|(\bfrom |\bimport[ (])['"]([^'"\n]+)['"]/g;

/** @param {string} text @param {(specifier: string) => string} replace @returns {string} */
function replaceSpecifiers(text, replace) {
  return text.replace(COMMENT_OR_SPECIFIER, (all, lead, specifier) => (lead ? `${lead}'${replace(specifier)}'` : all));
}

/**
 * @param {string[]} sources
 * @param {string} outDir
 * @returns {Promise<void>}
 */
async function emit(sources, outDir) {
  // Finding type errors is the type check's job, and should not keep anyone from running the code.
  const compilerOptions = { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true };
  const config = {
    extends: join(ROOT, 'tsconfig.json'),
    compilerOptions: { ...compilerOptions, rootDir: ROOT, outDir },
    include: [],
    files: sources.map((source) => join(ROOT, source)),
  };
  writeFileSync(join(outDir, 'tsconfig.json'), JSON.stringify(config));
  await promisify(execFile)(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc'), '-p', outDir]).catch(
    (error) => Promise.reject(new Error(`Cannot write type declarations:\n${error.stdout}${error.stderr}`)),
  );
}

/**
 * A library's type declarations, with those of the private workspaces that they reach, linked by relative paths.
 * @param {{ name: string, source: string }[]} entries
 * @returns {Promise<Map<string, string>>} The files for the library's `dist`.
 */
export async function declarations(entries) {
  const sourceOf = new Map(
    listWorkspaces()
      .flatMap(listEntries)
      .map(({ specifier, source }) => [specifier, source]),
  );
  const nameOf = (/** @type {string} */ source) =>
    entries.find((entry) => entry.source === source)?.name ?? `types/${source.replace(/\.ts$/, '')}`;

  mkdirSync(join(ROOT, '.cache'), { recursive: true });
  const outDir = mkdtempSync(join(ROOT, '.cache', 'types-'));
  try {
    // tsc emits nothing for what it reached through node_modules, so every workspace that may be needed is listed.
    const packages = [...sourceOf.values()].filter((source) => source.startsWith('packages/'));
    await emit(
      packages.filter((source) => existsSync(join(ROOT, source))),
      outDir,
    );

    const files = new Map();
    const reached = new Set(entries.map(({ source }) => source));
    for (const source of reached) {
      /** @param {string} specifier @returns {string} */
      const relink = (specifier) => {
        const isRelative = specifier.startsWith('.');
        const target = isRelative
          ? posix.join(posix.dirname(source), specifier).replace(/\.js$/, '.ts')
          : sourceOf.get(specifier);
        if (!target) return specifier;
        reached.add(target);
        return `./${posix.relative(posix.dirname(nameOf(source)), nameOf(target))}.js`.replace(/^\.\/\.\./, '..');
      };
      const text = readFileSync(join(outDir, source.replace(/\.ts$/, '.d.ts')), 'utf8');
      files.set(`${nameOf(source)}.d.ts`, replaceSpecifiers(text, relink));
    }
    return files;
  } finally {
    rmSync(outDir, { recursive: true, force: true });
  }
}
