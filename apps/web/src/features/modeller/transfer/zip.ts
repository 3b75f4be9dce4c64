import { strToU8, zipSync } from 'fflate';
import { flattenPaths } from '../scenarios/paths.ts';
import { kindOf, type NamedContent } from '../workspace/files.ts';

/** All the files in one folder, where `millrace deploy` and `millrace test` can use them. */
export function zipOf(files: readonly NamedContent[]): Uint8Array<ArrayBuffer> {
  const entries = files.map(({ name, content }) => [
    name,
    strToU8(kindOf(name) === 'scenario' ? flattenPaths(content) : content),
  ]);
  return new Uint8Array(zipSync(Object.fromEntries(entries)));
}
