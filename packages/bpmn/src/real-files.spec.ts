import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { errorsOf, flagged, read } from './spec-support/diagram.ts';
import { filesIn, REPOSITORY, textAt } from './spec-support/files.ts';

const CONFORMANCE = join(REPOSITORY, 'conformance');
const CORPUS = join(REPOSITORY, '../shared/corpus');

describe('the conformance diagrams', () => {
  const rejected = new Map(
    filesIn(CONFORMANCE, '.yaml').flatMap((path): [string, string][] => {
      const scenario = textAt(CONFORMANCE, path);
      const element = /^rejected: \{ element: (\S+) \}/m.exec(scenario)?.[1];
      const file = /^deploy: \[(.+)\]/m.exec(scenario)?.[1];
      return element && file ? [[join(dirname(path), file), element]] : [];
    }),
  );

  it.each(filesIn(CONFORMANCE, '.bpmn').filter((path) => !rejected.has(path)))('%s has no error', (path) => {
    expect(errorsOf(textAt(CONFORMANCE, path))).toEqual([]);
  });

  it.each([...rejected])('%s is refused under %s', (path, element) => {
    expect(errorsOf(textAt(CONFORMANCE, path)).map((error) => error.split(' ')[1])).toContain(element);
  });
});

describe.skipIf(!existsSync(CORPUS))('files from other tools', () => {
  const paths = existsSync(CORPUS) ? filesIn(CORPUS, '.bpmn') : [];

  it.each(paths.filter((path) => path.startsWith('camunda8')))('%s has no error', (path) => {
    expect(errorsOf(textAt(CORPUS, path))).toEqual([]);
  });

  // Most are only drawings. Marking them executable puts all of their elements through the reader.
  it.each(paths)('%s is understood, and each problem has its line', (path) => {
    const xml = textAt(CORPUS, path)
      .replace(/\sisExecutable\s*=\s*["'][^"']*["']/g, '')
      .replace(/<(?:[\w.-]+:)?process(?=\s)/g, '$& isExecutable="true"');

    expect(flagged(xml, 'NOT_BPMN')).toEqual([]);
    expect(read(xml).problems.filter(({ line }) => line === undefined)).toEqual([]);
  });
});
