import type { DeployedFile } from '@millrace/api';
import { definitions, element, end, processOf, sequence, start, tag } from '@millrace/engine/diagrams';
import { expect, it, vi } from 'vitest';
import { kindOf, type WorkspaceFile } from '../workspace/files.ts';
import { newFile } from '../workspace/templates.ts';
import type { Wanted } from './deployed.ts';
import { previewOf } from './preview.ts';

vi.mock('../../../shared/api/client.ts', () => ({ defineApi: vi.fn() }));

const file = (name: string, content: string): WorkspaceFile => ({
  id: name,
  name,
  kind: kindOf(name),
  content,
  epoch: 0,
});
const diagram = (id: string, ...steps: string[]) =>
  file(`${id}.bpmn`, definitions(processOf(id, sequence(start('start'), ...steps, end('end')))));
const calls = (processId: string) =>
  element('callActivity', `call-${processId}`, { extensions: tag('zeebe:calledElement', { processId }) });
const shows = (formId: string) =>
  element('userTask', `show-${formId}`, { extensions: tag('zeebe:formDefinition', { formId }) });
const decides = (decisionId: string) =>
  element('businessRuleTask', 'decide', {
    extensions: tag('zeebe:calledDecision', { decisionId, resultVariable: 'result' }),
  });
const blank = (kind: 'form' | 'dmn', id: string) => file(`${id}.${kind}`, newFile(kind, id).content);

const server =
  (...deployed: DeployedFile[]) =>
  async (wanted: Wanted[]) =>
    deployed.filter((one) =>
      one.definitions.some((has) => wanted.some(({ kind, id }) => kind === has.kind && id === has.id)),
    );

it('takes along all that a diagram uses, through calls, circles and imports, and nothing else', async () => {
  const importing = newFile('dmn', 'policy').content.replace(
    '<decision ',
    '<import name="rates" namespace="urn:millrace:models:rates" importType="https://www.omg.org/spec/DMN/20191111/MODEL/" /><decision ',
  );
  const project = [
    diagram('main', calls('child')),
    diagram('unused', calls('main')),
    diagram('child', shows('review'), decides('policy'), calls('main')),
    blank('form', 'review'),
    blank('form', 'spare'),
    file('policy.dmn', importing),
    blank('dmn', 'rates'),
  ];
  const { files, problems } = await previewOf([project[0]], project, server());
  expect(files.map(({ name }) => name)).toEqual(['main.bpmn', 'child.bpmn', 'review.form', 'policy.dmn', 'rates.dmn']);
  expect(problems.filter(({ severity }) => severity === 'error')).toEqual([]);
});

it('sets each file against what is deployed under any name, and warns of what is nowhere or there twice', async () => {
  const review = blank('form', 'review');
  const project = [
    diagram('main', shows('review'), shows('remote'), shows('nowhere')),
    review,
    file('copy.form', review.content),
  ];
  const deployed = server(
    { name: '/srv/old name.xml', content: 'older', definitions: [{ kind: 'process', id: 'main', version: 4 }] },
    { name: 'r', content: review.content, definitions: [{ kind: 'form', id: 'review', version: 2 }] },
    { name: 'remote.form', content: '', definitions: [{ kind: 'form', id: 'remote', version: 1 }] },
  );
  const preview = await previewOf([project[0]], project, deployed);
  expect(preview.standings).toEqual([
    { state: 'changed', version: 4 },
    { state: 'unchanged', version: 2 },
  ]);
  expect(preview.deployed).toContainEqual({ name: 'main.bpmn', content: 'older' });
  expect(preview.replaces.map(({ id }) => id)).toEqual(['main', 'review']);
  expect(preview.problems.filter(({ code }) => code.startsWith('TARGET'))).toMatchObject([
    { code: 'TARGET_NOT_FOUND', elementId: 'show-nowhere' },
    { code: 'TARGET_AMBIGUOUS', elementId: 'show-review' },
  ]);
});

it('counts a knowledge model among what it replaces, as the server does', async () => {
  const content = newFile('dmn', 'policy').content.replace(
    '<decision ',
    '<businessKnowledgeModel id="rate" name="Rate" /><decision ',
  );
  const [policy, rate] = [file('policy.dmn', content), { kind: 'decision', id: 'rate', version: 3 } as const];
  const preview = await previewOf(
    [policy],
    [policy],
    server({ name: 'rates.dmn', content: 'older', definitions: [rate] }),
  );
  expect(preview).toMatchObject({ replaces: [rate], standings: [{ state: 'changed', version: 3 }] });
});

it.each([
  ['has no id but its name', '{"components": []}'],
  ['begins with a byte order mark', '\uFEFF{"id": "review", "components": []}'],
])('takes along a form that %s, rather than leave the deployed one in use', async (_, content) => {
  const project = [diagram('main', shows('review')), file('review.form', content)];
  const older = server({ name: 'r', content: 'older', definitions: [{ kind: 'form', id: 'review', version: 2 }] });
  const { files, standings } = await previewOf([project[0]], project, older);
  expect([files, standings[1]]).toEqual([project, { state: 'changed', version: 2 }]);
});
