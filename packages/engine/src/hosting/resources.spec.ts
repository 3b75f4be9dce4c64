import { compile } from '@millrace/feel';
import { expect, it } from 'vitest';
import { decisionFile, definitions, processOf, script } from '../spec-support/diagram.ts';
import { inLine } from '../spec-support/engine.ts';
import { readResources } from './resources.ts';

const long = (mark: number) => `"${mark}${'x'.repeat(450_000)}"`;
const diagram = (id: string, ...sources: string[]) =>
  definitions(processOf(id, inLine(...sources.map((source, index) => script(`step${index}`, 'a', source)))));
const codesOf = (...files: string[]) =>
  readResources(
    files.map((content, index) => ({ name: String(index), content })),
    0,
  ).map(({ problems }) => problems.map(({ code }) => code));

it.each([
  ['a diagram', diagram('last', long(5))],
  ['a decision', decisionFile('last', long(5))],
  ['a form', JSON.stringify({ id: 'last', components: [{ type: 'text', text: `=${long(5)}` }] })],
])('refuses %s that brings the expressions of a deployment past their limit, and nothing after that', (_, last) => {
  const first = diagram('first', long(1), long(2), long(3), long(4));

  expect(codesOf(first, last)).toEqual([[], ['TOO_MUCH_FEEL']]);
  expect(codesOf(last)).toEqual([[]]);
  expect(() => compile('1 + 1')).not.toThrow();
});
