import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { JsonObject } from '@millrace/feel';
import { expect, it } from 'vitest';
import { findScenarioFiles } from '../node/files.ts';
import { parseScenario } from './parse-scenario.ts';
import type { Action } from './scenario.ts';
import { writeScenario } from './write-scenario.ts';

const stepsIn = (text: string): Action[] => parseScenario(text).steps.map(({ line: _line, ...step }) => step);
const written = (steps: Action[]): string =>
  writeScenario({ name: 'it: works', clock: '2031-05-06T07:08:00.000Z', deploy: ['my order.bpmn'], steps });

it('writes what a person would', () => {
  const text = written([
    { kind: 'start', process: 'order', variables: { total: 40 } },
    { kind: 'complete', element: 'pack', variables: {}, person: { by: 'clerk', groups: ['store'] } },
    { kind: 'advance', duration: 'P1D' },
  ]);

  expect(text).toBe(`name: "it: works"
deploy: [my order.bpmn]
clock: "2031-05-06T07:08:00.000Z"
steps:
  - start: { process: order, variables: { total: 40 } }
  - complete: { element: pack, by: clerk, groups: [store] }
  - advance: P1D
`);
});

it('keeps every value as it is', () => {
  const texts = ['', ' a', 'a ', 'true', 'Null', '~', '007', '1e3', '.inf', 'a: b', 'a #b', '*a', '- a', 'a,b', '"'];
  const awkward = [...texts, 'a\r\nb', '\u0000\u0085\u00a0\u2028\ufeff', '😀', 'long '.repeat(60)];
  const variables: JsonObject = {
    ...Object.fromEntries(awkward.map((text) => [text, text])),
    numbers: [0, -1.5, 1e-9, 2 ** 53, -1e20, 1e300],
    nested: [[awkward], { awkward, none: null, empty: {}, list: [] }],
  };
  const steps: Action[] = [{ kind: 'set', variables }];

  expect(stepsIn(written(steps))).toEqual(steps);
});

it('writes every scenario of the conformance suite so that it reads the same', async () => {
  const files = await findScenarioFiles([fileURLToPath(new URL('../../../../conformance', import.meta.url))]);
  const all = files.map((file) => stepsIn(readFileSync(file, 'utf8'))).filter((steps) => steps.length > 0);

  expect(all.length).toBeGreaterThan(100);
  for (const steps of all) expect(stepsIn(written(steps))).toEqual(steps);
});
