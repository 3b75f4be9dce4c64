import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure, messageOf, WRONG_USAGE } from './failure.ts';

const DEPLOYABLE = /\.(?:bpmn|bpmn2|bpmn20\.xml|dmn|dmn11\.xml|form)$/i;
/** Well past what a server takes by default, and well short of what fits in memory. */
const MAX_FILE_BYTES = 100 * 1024 * 1024;

export type File = { name: string; content: Uint8Array };
export type UnreadableFile = { name: string; cause: string };

function causeOf(error: unknown): string {
  const code = error instanceof Error && 'code' in error ? error.code : undefined;
  if (code === 'ENOENT' || code === 'ENOTDIR') return 'It does not exist. Check the path.';
  return `It cannot be read (${messageOf(error)}). Check the path and its permissions.`;
}

async function* walk(name: string, seen: Set<string>): AsyncGenerator<File | UnreadableFile> {
  try {
    const real = await realpath(name);
    if (seen.has(real)) return;
    seen.add(real);
    const stats = await stat(name);
    if (stats.isDirectory()) {
      const entries = await readdir(name, { withFileTypes: true });
      for (const entry of entries.sort((one, other) => (one.name < other.name ? -1 : 1))) {
        if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
        if (entry.isDirectory() || DEPLOYABLE.test(entry.name)) yield* walk(join(name, entry.name), seen);
      }
    } else if (!stats.isFile()) yield { name, cause: 'It is neither a file nor a folder. Save it as a file first.' };
    else if (stats.size > MAX_FILE_BYTES) yield { name, cause: 'It is larger than the limit of 100 MiB. Split it.' };
    else yield { name, content: await readFile(name) };
  } catch (error) {
    yield { name, cause: causeOf(error) };
  }
}

/** The files that are named, and the diagrams, decisions and forms at any depth in the folders: each once, in order. */
export async function readFiles(paths: string[]): Promise<(File | UnreadableFile)[]> {
  const seen = new Set<string>();
  const files: (File | UnreadableFile)[] = [];
  for (const path of paths) for await (const file of walk(path, seen)) files.push(file);
  if (files.length > 0) return files;
  throw new Failure(`There is no .bpmn, .dmn or .form file in ${paths.join(', ')}. Check the path.`, WRONG_USAGE);
}
