import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { listFiles } from '../workspaces.mjs';

/** A server loads its chunks while it starts, so one that still runs has long had what it needs after this time. */
const KEEP_REPLACED_MS = 24 * 60 * 60 * 1000;
const CONTENTS = '.npmignore';

/** @typedef {Map<string, string | Uint8Array>} Files By their paths in `dist`. */

/** @param {string} entry @param {string} fingerprint @returns {string} */
const stamp = (entry, fingerprint) =>
  entry.endsWith('.html') ? `<!-- Built from ${fingerprint} -->\n` : `\n// Built from ${fingerprint}\n`;

/** @param {string} path @param {string | Uint8Array} content @returns {void} */
function writeAtomically(path, content) {
  const temporary = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(temporary, content);
  renameSync(temporary, path);
}

/** @param {string} dist @returns {string[]} The files of the latest build. */
function listPublished(dist) {
  if (!existsSync(join(dist, CONTENTS))) return [];
  return [...readFileSync(join(dist, CONTENTS), 'utf8').matchAll(/^!\/(.*[^/\n])$/gm)].map(([, name = '']) => name);
}

/** @param {string} dist @param {string} entry @param {string} fingerprint @returns {boolean} */
export function isPublished(dist, entry, fingerprint) {
  const names = listPublished(dist);
  if (!names.includes(entry) || !names.every((name) => existsSync(join(dist, name)))) return false;
  return readFileSync(join(dist, entry), 'utf8').endsWith(stamp(entry, fingerprint));
}

/**
 * Puts a build into `dist` without disturbing another build, or a program that runs from the previous one: chunks are
 * named by their content and outlive their build, every file appears whole, and the entry changes last.
 * @param {string} dist
 * @param {Files} files
 * @param {string} entry
 * @param {string} fingerprint
 * @returns {void}
 */
export function publish(dist, files, entry, fingerprint) {
  const kept = new Set([...files.keys(), ...listPublished(dist)]);
  for (const [name, content] of files) if (name !== entry) writeAtomically(join(dist, name), content);
  // Keeps the chunks of earlier builds out of the tarball.
  const contents = ['*', '!*/', ...[...files.keys()].map((name) => `!/${name}`), ''];
  writeAtomically(join(dist, CONTENTS), contents.join('\n'));
  writeAtomically(join(dist, entry), Buffer.from(files.get(entry) ?? '').toString() + stamp(entry, fingerprint));

  for (const name of listFiles(dist, '.').map((path) => path.slice(2))) {
    const writtenAt = statSync(join(dist, name), { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (!kept.has(name) && Date.now() - writtenAt > KEEP_REPLACED_MS) rmSync(join(dist, name), { force: true });
  }
}
