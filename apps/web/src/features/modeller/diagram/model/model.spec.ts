import { readResources } from '@millrace/engine';
import { describe, expect, it } from 'vitest';
import { flow, processWith } from '../reading/files.fixture.ts';
import { readDiagram } from '../reading/read-diagram.ts';
import { applies } from './applies.ts';
import { extensionsOf } from './elements.ts';
import { millraceDescriptor } from './millrace.ts';
import { createModdle } from './moddle.ts';
import { idFor } from './names.ts';
import { isOffered, type Menu } from './offers.ts';

const problemsOf = (content: string) => readResources([{ name: 'a.bpmn', content }], 0)[0].problems;
const lowered = (name: string) => name[0].toLowerCase() + name.slice(1);

it('knows the millrace: elements and attributes that the engine knows', () => {
  const namedFor = (extension: string) => {
    const problems = problemsOf(processWith(`<extensionElements>${extension}</extensionElements>`));
    const { message = '' } = problems.find(({ code }) => code === 'UNKNOWN_EXTENSION') ?? {};
    return message
      .replace(/^.*one of: /, '')
      .match(/\w+/g)
      ?.sort();
  };
  const { types } = millraceDescriptor;
  expect(namedFor('<millrace:x />')).toEqual(types.map(({ name }) => lowered(name)).sort());
  for (const { name, properties } of types) {
    expect(namedFor(`<millrace:${lowered(name)} x="1" />`)).toEqual(
      properties.map((each) => each.name.replace('millrace:', '')).sort(),
    );
  }
});

it('keeps, when a type changes, just the extensions that the engine acts on there', async () => {
  const nodes = [
    ...'task manualTask serviceTask sendTask userTask receiveTask scriptTask businessRuleTask callActivity subProcess transaction startEvent endEvent intermediateThrowEvent exclusiveGateway'
      .split(' ')
      .map((tag) => [tag, '']),
    ...['startEvent', 'endEvent', 'intermediateThrowEvent', 'intermediateCatchEvent'].flatMap((tag) => [
      [tag, '<messageEventDefinition />'],
      [tag, '<signalEventDefinition />'],
    ]),
  ];
  const extensions = [
    ...'taskDefinition taskHeaders jobPriorityDefinition ioMapping script calledDecision calledElement adHoc assignmentDefinition taskSchedule priorityDefinition formDefinition executionListeners'
      .split(' ')
      .map((name) => `zeebe:${name}`),
    ...'retry timeouts effect owner approval case column child continueAsNew concurrency'
      .split(' ')
      .map((name) => `millrace:${name}`),
  ];
  const moddle = createModdle();
  const disagreements = [];
  for (const [tag, definition] of nodes) {
    for (const name of extensions) {
      const xml = processWith(
        `<${tag} id="a"><extensionElements><${name} /></extensionElements>${definition}</${tag}>`,
      );
      const node = (await readDiagram(xml, { moddle })).elementsById.get('a')!;
      const isIdle = problemsOf(xml).some(({ code, message }) => code === 'NO_EFFECT' && message.includes(name));
      if (applies(extensionsOf(node)[0], node) === isIdle) disagreements.push(`${name} on ${tag} ${definition}`);
    }
  }
  expect(disagreements).toEqual([]);
});

describe('the menus', async () => {
  const { elementsById } = await readDiagram(
    processWith(`<startEvent id="start" /><task id="task" /><endEvent id="end" />
      <eventBasedGateway id="race" /><intermediateCatchEvent id="racer"><incoming>race-racer</incoming></intermediateCatchEvent>${flow('race', 'racer')}
      <boundaryEvent id="undo" attachedToRef="task"><compensateEventDefinition /></boundaryEvent>
      <transaction id="deal"><task id="dealing" /></transaction>
      <adHocSubProcess id="any"><task id="loose" /></adHocSubProcess>
      <subProcess id="handler" triggeredByEvent="true"><startEvent id="trigger" /></subProcess>`),
  );
  it.each<[Menu, string, string, string]>([
    ['append', 'timer-boundary', 'task', 'start'],
    ['append', 'cancel-boundary', 'deal', 'task'],
    ['append', 'cancel-end', 'dealing', 'task'],
    ['append', 'none-end-event', 'task', 'loose'],
    ['append', 'user-task', 'undo', 'race'],
    ['append', 'timer-intermediate-catch', 'race', 'undo'],
    ['replace', 'error-start', 'trigger', 'end'],
    ['replace', 'none-start', 'end', 'trigger'],
    ['replace', 'signal-intermediate-throw', 'end', 'racer'],
  ])('%s offers %s on %s, but not on %s', (menu, kind, fitting, unfitting) => {
    expect([fitting, unfitting].map((id) => isOffered(menu, kind, elementsById.get(id)!))).toEqual([true, false]);
  });
});

it.each([
  ['Check the order', 'check-the-order'],
  ['Größe\nprüfen?', 'grosse-prufen'],
  ["Manager's OK", 'managers-ok'],
  ['3 days', 'days'],
  ['Taken', 'taken-3'],
  ['確認', undefined],
  [`${'a'.repeat(47)} b`, 'a'.repeat(47)],
])('the name %j gives the id %s', (name, id) => {
  expect(idFor(name, (each) => ['taken', 'taken-2'].includes(each))).toBe(id);
});
