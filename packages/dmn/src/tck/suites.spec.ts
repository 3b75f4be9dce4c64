import { expect, it } from 'vitest';
import { decision, file, literal } from '../spec-support/model.ts';
import { readTckSuites, runTckSuite } from './index.ts';

const value = (type: string, content: string) => `<value xsi:type="xsd:${type}">${content}</value>`;
const FILES = {
  'one/main.dmn': file(decision('The fee', literal('1'))),
  'one/library.dmn': file(''),
  'other/unrelated.dmn': file(''),
  'one/main-test-01.xml': `
    <testCases xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:xsd="http://www.w3.org/2001/XMLSchema">
      <modelName>main.dmn</modelName>
      <testCase id="value">
        <inputNode name="order"><component name="day">${value('date', '2030-01-01')}</component></inputNode>
        <resultNode name="The fee"><expected><list><item>${value('decimal', '0.33333333')}</item></list></expected></resultNode>
      </testCase>
      <testCase id="error">
        <resultNode name="The fee" errorResult="true"><expected><value xsi:nil="true"/></expected></resultNode>
      </testCase>
    </testCases>`,
};
const [suite] = readTckSuites(Object.keys(FILES), (path) => new TextEncoder().encode(FILES[path]));

it('reads cases as JSON, with the files of their folder and the ids to evaluate', () => {
  expect(suite).toMatchObject({
    resources: [{ name: 'main.dmn' }, { name: 'library.dmn' }],
    cases: [{ targetId: 'The_fee', variables: { order: { day: '2030-01-01' } } }, { expectsError: true }],
  });
});

it.each([
  [{ ok: true, result: [1 / 3] }, ['error The fee']],
  [{ ok: true, result: [0.3333] }, ['value The fee', 'error The fee']],
  [{ ok: true, result: [1 / 3, 1] }, ['value The fee', 'error The fee']],
  [{ ok: true, result: null }, ['value The fee']],
  [{ ok: false, message: 'failed' }, ['value The fee']],
])('finds that %j fails %j', async (outcome, ids) => {
  expect((await runTckSuite(suite, () => outcome)).map(({ id }) => id)).toEqual(ids);
});
