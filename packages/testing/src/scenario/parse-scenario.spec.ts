import { describe, expect, it } from 'vitest';
import { parseScenario, ScenarioError } from '../index.ts';

const withSteps = (...steps) => `deploy: [a.bpmn]\nsteps:\n${steps.map((step) => `  - ${step}\n`).join('')}`;
const TEXT = `name: Größe\n${withSteps('start: { process: order }', 'advance: PT1H')}`;

describe('a scenario as editors save it', () => {
  it.each([
    ['a byte order mark', Buffer.from(`\uFEFF${TEXT}`)],
    ['CRLF', TEXT.replaceAll('\n', '\r\n')],
    ['UTF-16', Buffer.from(`\uFEFF${TEXT}`, 'utf16le')],
    ['Latin-1', Buffer.from(TEXT, 'latin1')],
    ['no last line end', TEXT.trimEnd()],
  ])('reads the same with %s', (_, content) => {
    expect(parseScenario(content)).toEqual(parseScenario(TEXT));
    expect(parseScenario(content)).toMatchObject({ name: 'Größe', steps: [{ line: 4 }, { line: 5 }] });
  });

  it('keeps keys, dates and words as they are written', () => {
    const step = 'publish: { message: m, key: 007, variables: { day: 2030-01-01, country: no, __proto__: 1 } }';
    const [{ key, variables }] = parseScenario(withSteps(step)).steps;
    expect(key).toBe('007');
    expect(JSON.stringify(variables)).toBe('{"day":"2030-01-01","country":"no","__proto__":1}');
  });
});

it.each([
  [withSteps('compleet: { element: a }'), 3, '"compleet" is not a kind of step'],
  [withSteps('complete: { element: a, variabels: {} }'), 3, '"variabels" is not a known key'],
  [withSteps('resolve: { element: a, action: throw }'), 3, 'needs the key "code"'],
  [withSteps('resolve: { element: a, code: X }'), 3, 'needs "action: throw" beside it'],
  [withSteps('fail: { element: a, retryable: yes }'), 3, 'must be one of true, false'],
  [withSteps('complete: { element: a, nth: 0 }'), 3, 'must be a whole number, 1 or more'],
  [withSteps('expect: { actve: [] }'), 3, '"actve" is not a known key'],
  [withSteps('expect: { sees: { element: a, vars: {} } }'), 3, '"vars" is not a known key'],
  [withSteps('expect: { process: order }'), 3, 'checks nothing'],
  [
    withSteps('expect: { status: done }'),
    3,
    'must be one of running, completed, canceled, terminated, timedOut, continued',
  ],
  [withSteps('expect: { completed: { a: once } }'), 3, 'whole number'],
  [withSteps('expect: { active: a }'), 3, 'must be a list'],
  [withSteps('expect: { active: [], active: [a] }'), 3, 'twice'],
  [withSteps('complete: { element: a }\n    expect: { active: [] }'), 4, 'second key in one step'],
  [withSteps('throw: { element: a }'), 3, 'needs the key "code"'],
  [withSteps('advance: 2 hours'), 3, '"advance" cannot be read'],
  [withSteps('set: { variables: { total:40 } }'), 3, 'space after its colon'],
  [withSteps('set: { variables: { id: 12345678901234567890 } }'), 3, 'cannot be kept exactly'],
  [withSteps('set: { variables: &loop { again: *loop } }'), 3, 'holds itself'],
  [`${withSteps('advance: 1s')}clok: 2031-01-01\n`, 4, '"clok" is not a known key'],
  [`${withSteps('advance: 1s')}rejected: { element: a }\n`, 2, 'Keep one of the two'],
  [`${withSteps('advance: 1s')}---\nname: second\n`, 4, 'several documents'],
  [`\`\`\`yaml\n${TEXT}\`\`\`\n`, 1, 'Remove the lines with ```'],
  [TEXT.replace('name: ', 'name:\u00A0'), 1, 'no-break space'],
  ['deploy: [a.bpmn]\nsteps: []\n', 2, 'at least one step'],
  ['', 1, 'needs the key "deploy"'],
])('refuses %j', (text, line, words) => {
  expect(() => parseScenario(text)).toThrow(ScenarioError);
  expect(() => parseScenario(text)).toThrow(expect.objectContaining({ line, message: expect.stringContaining(words) }));
});
