import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { type FlowNode, isActivity, type Process } from './index.ts';
import { boundary, DEFINITIONS, definitions, elements, flow, flows, leadingTo, read } from './spec-support/diagram.ts';
import { filesIn, REPOSITORY, textAt } from './spec-support/files.ts';
import { type Random, seeded } from './spec-support/random.ts';

const times = (count: number, piece: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => piece(index)).join('');

describe('a file of 50,000 elements', () => {
  const chain = (count: number, tag: string): string =>
    `<task id="x"/>${flows('x n0')}<task id="n${count}"/>` +
    times(count, (i) => elements(tag, `n${i}`) + flows(`n${i} n${i + 1}`));

  it.each<[string, () => string, string[]]>([
    ['in one line', () => leadingTo(chain(25_000, 'userTask')), ['TASK_WITHOUT_ASSIGNEE', 'WAIT_WITHOUT_DEADLINE']],
    [
      'in a ladder of splits and joins',
      () =>
        leadingTo(
          chain(10_000, 'exclusiveGateway') +
            times(10_000, (i) => elements('parallelGateway', `j${i}`) + flows(`n${i} j${i}`, `n10000 j${i}`)),
        ),
      ['FLOW_WITHOUT_CONDITION', 'JOIN_AFTER_EXCLUSIVE_SPLIT'],
    ],
    [
      'between one fork and one join',
      () =>
        leadingTo(
          elements('parallelGateway', 'x join') + times(17_000, (i) => `<task id="n${i}"/>${flows(`x n${i} join`)}`),
        ),
      [],
    ],
    [
      'behind one split',
      () =>
        leadingTo(
          `<inclusiveGateway id="x"/>${times(17_000, (i) => `<task id="n${i}"/>${flow('x', `n${i}`, `=a = ${i}`)}`)}`,
        ),
      [],
    ],
    [
      'on the border of one task',
      () => leadingTo(`<task id="x"/>${times(25_000, (i) => boundary(`b${i}`, 'x', DEFINITIONS.message))}`),
      ['AMBIGUOUS_CATCH'],
    ],
    [
      'in as many pools',
      () =>
        definitions(times(25_000, (i) => `<process id="p${i}" isExecutable="true"><startEvent id="s${i}"/></process>`)),
      [],
    ],
    [
      'in the deepest sub-process',
      () =>
        leadingTo(
          `<task id="x"/>${times(95, (i) => `<subProcess id="s${i}">`)}${times(50_000, (i) => `<task id="n${i}"/>`)}${'</subProcess>'.repeat(95)}`,
        ),
      ['UNREACHABLE_ELEMENT'],
    ],
    ['with one id', () => leadingTo('<task id="x"/>'.repeat(50_000)), ['DUPLICATE_ID', 'UNREACHABLE_ELEMENT']],
  ])('%s is read', (_, draw, codes) => {
    expect([...new Set(read(draw()).problems.map(({ code }) => code))].toSorted()).toEqual(codes);
  });
});

/** Spoils a file in a way that keeps it well-formed. */
function spoil(xml: string, { below, pick }: Random): string {
  const replaceOne = (pattern: RegExp, replacement: (found: string) => string): string => {
    const matches = [...xml.matchAll(pattern)];
    const match = matches[below(matches.length)];
    return match ? xml.slice(0, match.index) + replacement(match[0]) + xml.slice(match.index + match[0].length) : xml;
  };
  const ids = xml.match(/(?<= id=")[^"]*/g) ?? [''];
  return pick([
    () => replaceOne(/(?<=(?:Ref| id|default)=")[^"]*/g, () => pick(ids)),
    () => replaceOne(/(?<= (?!version|encoding|xmlns)\w+=")[^"]*/g, () => pick(['', '=', '0', 'true', '__proto__'])),
    () => replaceOne(/ (?!version|xmlns)\w+="[^"]*"/g, () => ''),
    () => replaceOne(/<[\w:]+(?: [^<>]*)?\/>/g, (found) => pick(['', found + found])),
    () =>
      replaceOne(/(?<=<bpmn:)\w+(?=EventDefinition[^<>]*\/>)/g, () => pick(['link', 'cancel', 'compensate', 'error'])),
  ])();
}

/** The references that the engine follows without looking, each of which must lead to a node in the same scope. */
function brokenReferences({ nodes }: Process): string[] {
  const referencesOf = (node: FlowNode): (string | undefined)[] => [
    ...node.outgoing.map(({ targetId }) => targetId),
    ...node.incoming.map(({ sourceId }) => sourceId),
    ...(node.kind === 'boundaryEvent' ? [node.attachedToId] : []),
    ...(isActivity(node) && node.compensationHandlerId !== undefined ? [node.compensationHandlerId] : []),
    ...('results' in node ? node.results.flatMap((result) => (result.kind === 'link' ? [result.catchId] : [])) : []),
  ];
  return [...nodes.values()]
    .filter((node) => !node.id || referencesOf(node).some((id) => nodes.get(id ?? '')?.parentId !== node.parentId))
    .map(({ id }) => id);
}

describe('a spoilt diagram', () => {
  const folder = join(REPOSITORY, 'conformance');
  const diagrams = filesIn(folder, '.bpmn').map((path) => textAt(folder, path));

  it.each([1, 2, 3, 4])('is refused, or else is whole (seed %i)', (seed) => {
    const random = seeded(seed);
    for (const original of diagrams) {
      for (let round = 0, xml = original; round < 4; round++) {
        xml = spoil(xml, random);
        const { processes, problems } = read(xml);
        const isAccepted = problems.every(({ severity }) => severity === 'warning');

        expect(isAccepted ? processes.flatMap(brokenReferences) : [], xml).toEqual([]);
      }
    }
  });
});
