import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Failure, messageOf, WRONG_USAGE } from '../failure.ts';
import { printable, printData, warn, type OutputOptions } from '../output.ts';
import { findNames, type FoundNames } from './names.ts';
import { readProcesses } from './read-processes.ts';

const HEADER = '// Written by `millrace types`. Change the diagrams and run it again, instead of editing this file.';

const typeNameOf = (kind: string): string => kind.charAt(0).toUpperCase() + kind.slice(1);

/** Users' text appears nowhere but in these literals. */
const literal = (text: string): string => printable(JSON.stringify(text));

function unionOf([kind, names]: [string, string[]]): string[] {
  const start = `export type ${typeNameOf(kind)} =`;
  if (names.length === 0) return [`${start} never;`];
  return [start, ...names.map((name, index) => `  | ${literal(name)}${index === names.length - 1 ? ';' : ''}`)];
}

function sourceOf({ names }: FoundNames): string[] {
  return [
    HEADER,
    ...Object.entries(names).flatMap((entry) => ['', ...unionOf(entry)]),
    '',
    '/** For `new Millrace<Names>()`. */',
    'export interface Names {',
    ...Object.keys(names).map((kind) => `  ${kind}: ${typeNameOf(kind)};`),
    '}',
  ];
}

async function save(path: string, source: string): Promise<void> {
  const present = await readFile(path, 'utf8').catch(() => '');
  // An unchanged file keeps its time, so that it wakes no watcher.
  if (present === source) return;
  if (present.trim() !== '' && !present.includes('Written by `millrace types`')) {
    throw new Failure(`${path} was not written by this command. Choose another file, or remove it.`, WRONG_USAGE);
  }
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, source);
  } catch (error) {
    throw new Failure(`${path} cannot be written (${messageOf(error)}). Check the path and its permissions.`);
  }
}

export async function writeTypes(paths: string[], options: OutputOptions & { out?: string }): Promise<void> {
  const found = findNames(await readProcesses(paths));
  for (const { file, elementId, kind, expression } of found.computed) {
    warn(`${file}: warning: "${elementId}" computes its name (=${expression}), so ${typeNameOf(kind)} leaves it out.`);
  }
  const { out } = options;
  if (out !== undefined) await save(out, `${sourceOf(found).join('\n')}\n`);
  printData(found, options, () => (out === undefined ? sourceOf(found) : `Wrote ${out}.`));
}
