import { element, end, flow, gateway, job, sequence, start } from '@millrace/engine/diagrams';
import { parseScenario } from '@millrace/testing';
import { expect, it } from 'vitest';
import { diagram, filesOf } from '../try/trial.fixture.ts';
import { checkScenarios } from './check.ts';
import { flattenPaths, rewritePaths } from './paths.ts';
import { runOf } from './replay.ts';
import { failureInWords, stepInWords } from './words.ts';

const ORDER = diagram(
  sequence(
    start('start'),
    job('charge', { attributes: { name: 'Charge\ncard' } }),
    gateway('exclusive', 'big', 'done'),
  ) +
    element('userTask', 'review', { attributes: { name: 'Review order' } }) +
    end('done') +
    flow('big', 'review', 'total > 100') +
    flow('big', 'done'),
);

const scenario = (...steps: string[]): string =>
  [
    'deploy: [../p.bpmn]',
    'steps:',
    '- start: { process: p, variables: { total: 40 } }',
    ...steps.map((step) => `- ${step}`),
  ].join('\n');

it('adds up what the scenarios reach, and goes on after one that cannot be read', async () => {
  const files = filesOf({ ...ORDER, 'bad.yaml': 'steps: [', 'small.yaml': scenario('complete: { element: charge }') });

  const { checks, coverage } = await checkScenarios(files, ['bad.yaml', 'small.yaml']);

  expect(checks.map(({ failure, diagram: file }) => [failure?.line, file])).toEqual([
    [1, undefined],
    [undefined, 'p.bpmn'],
  ]);
  expect(coverage).toMatchObject([
    { elements: { total: 5, unreached: ['review'] }, flows: { unreached: ['big-review'] } },
  ]);
  expect(coverage[0]?.reached).toContain('big-done');
});

it.each([
  ['expect: { active: [review] }', 'It should wait at “Review order”, but waits at “Charge card”.'],
  ['expect: { status: completed }', 'It is running. The scenario expects that it has ended.'],
  ['expect: { completed: { charge: 1 } }', '“Charge card” should be done once, but was never done.'],
  ['expect: { variables: { total: "40" } }', 'The variable total should be “40”, but is 40.'],
  ['expect: { absent: [total] }', 'The variable total should be unset, but is 40.'],
  [
    'expect: { sees: { element: charge, variables: { total: 1 } } }',
    'For “Charge card”, the variable total should be 1, but is 40.',
  ],
  ['complete: { element: review }', '“Review order” has no open job or task. “p” waits at “Charge card”.'],
  ['deploy: [gone.bpmn]', 'The project has no file “gone.bpmn”.'],
])('words the failure of %s', async (step, words) => {
  const { checks } = await checkScenarios(filesOf({ ...ORDER, 's.yaml': scenario(step) }), ['s.yaml']);

  const said = checks.flatMap(({ failure, scenario: read, names }) =>
    failure ? failureInWords(failure, read?.steps[1], names) : [],
  );

  expect(said.join(' ')).toContain(words);
});

it('words steps', () => {
  const { steps } = parseScenario(
    scenario(
      'complete: { element: review, by: clerk, where: { item: 2 } }',
      'advance: P1DT12H',
      'expect: { completed: { review: 2, done: 0 } }',
    ),
  );

  expect(steps.map((step) => stepInWords(step, new Map([['review', 'Review order']])))).toEqual([
    { title: 'Start “p”', lines: ['Total: 40'] },
    { title: 'Complete “Review order” (Item: 2) as clerk', lines: [] },
    { title: 'Skip 1 day 12 hours', lines: [] },
    { title: 'Check', lines: ['Done: “Review order” (2 times).', 'Never done: “done”.'] },
  ]);
});

it('replays the steps that change something, up to a further deployment', () => {
  const text = scenario(
    'expect: { active: [] }',
    'complete: { element: a, refused: X }',
    'advance: PT1H',
    'advance: PT2H',
    'deploy: [v2.bpmn]',
    'advance: PT3H',
  );

  expect(runOf(parseScenario(text), 4)).toMatchObject({
    at: 2,
    moves: [{ kind: 'start' }, { duration: 'PT1H' }, { duration: 'PT2H' }],
  });
});

it('rewrites the paths of a scenario, and nothing else', () => {
  const text =
    "# ../a.bpmn\nname: ../a.bpmn\ndeploy: ['../a.bpmn', b.dmn]\nsteps:\n  - deploy:\n      - v2/a.bpmn # newer\n";

  expect(flattenPaths(text)).toBe(
    '# ../a.bpmn\nname: ../a.bpmn\ndeploy: [a.bpmn, b.dmn]\nsteps:\n  - deploy:\n      - a.bpmn # newer\n',
  );
  expect(rewritePaths('deploy: [b.dmn]', () => 'x, #1.dmn')).toBe('deploy: ["x, #1.dmn"]');
  expect(flattenPaths('deploy: {')).toBe('deploy: {');
});
