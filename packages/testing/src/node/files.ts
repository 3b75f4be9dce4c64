import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';

const CAUSES: Record<string, string> = {
  ENOENT: 'does not exist. Check the path.',
  ENOTDIR: 'does not exist. Check the path.',
  EACCES: 'may not be read. Check its permissions.',
};

const MAX_FILE_BYTES = 20 * 1024 * 1024;

/** A path that leads to nothing that can be used. */
export class PathError extends Error {
  override readonly name = 'PathError';
}

async function at<Result>(path: string, use: (path: string) => Promise<Result>): Promise<Result> {
  try {
    return await use(path);
  } catch (error) {
    const code = error instanceof Error && 'code' in error ? String(error.code) : 'unknown cause';
    throw new PathError(`"${path}" ${CAUSES[code] ?? `cannot be read (${code}).`}`, { cause: error });
  }
}

export async function readBytes(path: string): Promise<Uint8Array> {
  const stats = await at(path, (file) => stat(file));
  if (!stats.isFile()) throw new PathError(`"${path}" is not a file. Name the files one by one.`);
  if (stats.size > MAX_FILE_BYTES) throw new PathError(`"${path}" is larger than the limit of 20 MiB.`);
  return at(path, (file) => readFile(file));
}

async function walk(path: string, seen: Set<string>): Promise<string[]> {
  const real = await at(path, (link) => realpath(link));
  if (seen.has(real)) return [];
  seen.add(real);
  if (!(await at(path, (file) => stat(file))).isDirectory()) return [path];

  const entries = await at(path, (folder) => readdir(folder, { withFileTypes: true }));
  const found: string[] = [];
  for (const entry of entries.sort((one, other) => (one.name < other.name ? -1 : 1))) {
    if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
    if (entry.isDirectory() || /\.ya?ml$/i.test(entry.name)) found.push(...(await walk(join(path, entry.name), seen)));
  }
  return found;
}

/** The files themselves, and the YAML files at any depth in the folders: each once, in a fixed order. */
export async function findScenarioFiles(paths: string[]): Promise<string[]> {
  const seen = new Set<string>();
  const files: string[] = [];
  for (const path of paths) files.push(...(await walk(path, seen)));
  if (files.length > 0) return files;
  const where = paths.length > 0 ? `in ${paths.map((path) => `"${path}"`).join(', ')}` : 'because no path was given';
  throw new PathError(`Found no scenario ${where}. Name a .yaml file, or a folder that holds some.`);
}
