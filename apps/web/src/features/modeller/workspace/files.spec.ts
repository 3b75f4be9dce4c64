import { routes } from '@millrace/api';
import { readResources } from '@millrace/engine';
import { parseScenario } from '@millrace/testing';
import { expect, it } from 'vitest';
import { freeName } from './files.ts';
import { newFile } from './templates.ts';

const AWKWARD = [
  '../../etc/passwd',
  'C:\\x',
  'CON',
  'nul.v2',
  'aux ',
  ' . ',
  '',
  '.env',
  'a\0b',
  '語'.repeat(200),
  `x${'😀'.repeat(99)}`,
  `${'x'.repeat(99)}😀`,
  '"<b>&',
  '2 Prüfung',
];

it.each(AWKWARD)('makes a name that the server takes, and files that deploy, out of %j', (title) => {
  const name = freeName(`${title}.bpmn`, [freeName(`${title}.bpmn`, []).toUpperCase()]);
  expect(name).toMatch(/-2\.bpmn$/);
  expect(name).not.toMatch(/\p{Surrogate}/u);
  expect(routes.renameProjectFile.body.safeParse({ id: '1', name }).error).toBeUndefined();

  const files = (['bpmn', 'dmn', 'form'] as const).map((kind) => newFile(kind, title));
  const problems = readResources(files, 0).flatMap((reading) => reading.problems);
  expect(problems.filter(({ severity }) => severity === 'error')).toEqual([]);
  expect(parseScenario(newFile('scenario', title, files).content).deploy.paths).toEqual(files.map((file) => file.name));
});

it('gives a new file an id that neither the project nor the server has', () => {
  expect(newFile('form', 'Review', [newFile('form', 'review')], ['review-2']).definitionId).toBe('review-3');
});
