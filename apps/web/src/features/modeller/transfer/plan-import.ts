import { rewritePaths } from '../scenarios/paths.ts';
import { baseNameOf, fileAtPath, freeName, kindOf, type NamedContent } from '../workspace/files.ts';
import type { Incoming } from './read-import.ts';

export interface ImportPlan {
  files: NamedContent[];
  /** The project has them already, just so. */
  same: string[];
  /** The names that the project has for other contents. */
  clashes: string[];
}

function resolve(from: string, path: string): string {
  const parts = from.split(/[/\\]/).slice(0, -1);
  for (const part of path.split(/[/\\]/)) {
    if (part === '..') parts.pop();
    else if (part !== '.') parts.push(part);
  }
  return parts.join('/');
}

/** A project has no folders, so the files get names of their own, and scenarios follow them. */
function flatten(incoming: readonly Incoming[], taken: string[], keepsName: (index: number) => boolean): Incoming[] {
  const names: string[] = [];
  for (const [index, file] of incoming.entries())
    names.push(freeName(file.name, keepsName(index) ? names : [...taken, ...names]));
  const nameAt = (scenario: Incoming, path: string): string => {
    const exact = incoming.findIndex(
      (file) => file.zip === scenario.zip && resolve('', file.path) === resolve(scenario.path, path),
    );
    const index = exact >= 0 ? exact : incoming.findIndex((file) => baseNameOf(file.path) === baseNameOf(path));
    return names[index] ?? baseNameOf(path);
  };
  return incoming.map((file, index) => ({
    path: file.path,
    name: names[index] ?? file.name,
    content: kindOf(file.name) === 'scenario' ? rewritePaths(file.content, (path) => nameAt(file, path)) : file.content,
  }));
}

export function planImport(
  incoming: readonly Incoming[],
  present: readonly NamedContent[],
  replace: boolean,
): ImportPlan {
  const isSame = ({ name, content }: NamedContent): boolean => fileAtPath(present, name)?.content === content;
  const replacing = flatten(incoming, [], () => true);
  const unchanged = replacing.map(isSame);
  const taken = present.map(({ name }) => name);
  const named = replace ? replacing : flatten(incoming, taken, (index) => unchanged[index] === true);
  // An unchanged scenario stays with the files that it had, even if the new ones were numbered.
  const isNew = (_: Incoming, index: number): boolean => !unchanged[index];
  return {
    files: named.filter(isNew).map(({ name, content }) => ({ name, content })),
    same: replacing.filter(isSame).map(({ path }) => path),
    clashes: replacing.filter((file) => !isSame(file) && fileAtPath(present, file.name)).map(({ name }) => name),
  };
}
