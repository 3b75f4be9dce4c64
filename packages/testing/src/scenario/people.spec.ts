import { definitions, element, end, processOf, sequence, start, tag } from '@millrace/engine/diagrams';
import { expect, it } from 'vitest';
import { TestEngine } from '../harness/test-engine.ts';
import { memoryScenarioHost } from '../host/memory-scenario-host.ts';
import { parseScenario } from './parse-scenario.ts';
import { performStep } from './perform-step.ts';

const extensions =
  tag('zeebe:assignmentDefinition', { candidateGroups: 'finance' }) +
  tag('millrace:approval', { distinctFrom: 'start' });
const FILES = [
  {
    name: 'p.bpmn',
    content: definitions(
      processOf('p', sequence(start('start'), element('userTask', 'approve', { extensions }), end('end'))),
    ),
  },
];

async function run(...steps: string[]): Promise<void> {
  const host = memoryScenarioHost();
  await host.deploy(FILES);
  const text = [
    'deploy: [p.bpmn]',
    'steps:',
    '- start: { process: p, by: Ann }',
    ...steps.map((step) => `- ${step}`),
  ].join('\n');
  for (const step of parseScenario(text).steps) if (step.kind !== 'deploy') await performStep(host, step);
}

it('has people start and decide in a scenario', async () => {
  const passing = run(
    'complete: { element: approve, by: ann, groups: [finance], refused: FOUR_EYES }',
    'complete: { element: approve, by: bob, groups: [finance] }',
    'expect: { status: completed }',
  );

  await expect(passing).resolves.toBeUndefined();
});

it.each([
  ['by: bob, groups: [finance], refused: FOUR_EYES', 'was accepted'],
  ['by: bob, refused: FOUR_EYES', 'No task has this key'],
  ['groups: [finance]', 'needs "by"'],
])('fails a step with %s', async (fields, message) => {
  await expect(run(`complete: { element: approve, ${fields} }`)).rejects.toThrow(message);
});

it('has them do so in a test', async () => {
  const engine = new TestEngine();
  await engine.deploy(FILES);
  const instance = await engine.start('p', {}, { by: 'ann' });
  expect(instance.tasks).toMatchObject([{ candidateGroups: ['finance'], excluded: ['ann'] }]);

  await expect(instance.complete('approve', {}, { by: 'ann', groups: ['finance'] })).rejects.toMatchObject({
    code: 'FOUR_EYES',
  });
  await instance.complete('approve', {}, { by: 'bob', groups: ['finance'] });

  expect(instance.status).toBe('completed');
});
