import { expect, it } from 'vitest';
import { listOf, partOf } from '../model/elements.ts';
import type { Box } from '../model/types.ts';
import { fileWith, flow, processWith } from './files.fixture.ts';
import { MAX_LAID_OUT } from './layout.ts';
import { readDiagram, withLayout } from './read-diagram.ts';

/** From the text that an import would store. Connections have no box. */
async function drawn(xml: string): Promise<Record<string, Box>> {
  const { definitions } = await readDiagram(await withLayout(xml));
  const all = listOf(definitions, 'diagrams').flatMap((diagram) => listOf(partOf(diagram, 'plane'), 'planeElement'));
  return Object.fromEntries(all.map((each) => [partOf(each, 'bpmnElement')?.id, each.bounds]));
}

const holds = (outer: Box, inner: Box) =>
  outer.x <= inner.x &&
  outer.y <= inner.y &&
  outer.x + outer.width >= inner.x + inner.width &&
  outer.y + outer.height >= inner.y + inner.height;

it('draws a sub-process open, and a compensation below its step', async () => {
  const boxes = await drawn(
    processWith(`<startEvent id="ä" />${flow('ä', 'sub')}
      <subProcess id="sub">
        <task id="book" /><task id="cancel" isForCompensation="true" />
        <boundaryEvent id="undo" attachedToRef="book"><compensateEventDefinition /></boundaryEvent>
      </subProcess>
      <association id="link" sourceRef="cancel" targetRef="undo" />`),
  );
  expect(Object.keys(boxes).sort()).toEqual(['book', 'cancel', 'link', 'sub', 'undo', 'ä', 'ä-sub']);
  expect(holds(boxes.sub, boxes.book) && holds(boxes.sub, boxes.cancel)).toBe(true);
  expect(boxes.cancel.y).toBeGreaterThan(boxes.book.y + boxes.book.height);
});

it('draws pools one below the other, with their messages', async () => {
  const boxes = await drawn(
    fileWith(`<collaboration id="all">
        <participant id="shop" processRef="selling" /><participant id="bank" /><participant id="buyer" processRef="buying" />
        <messageFlow id="order" sourceRef="send" targetRef="take" /><messageFlow id="debit" sourceRef="take" targetRef="bank" />
      </collaboration>
      <process id="selling"><task id="take" /></process><process id="buying"><task id="send" /></process>`),
  );
  expect(Object.keys(boxes).sort()).toEqual(['bank', 'buyer', 'debit', 'order', 'send', 'shop', 'take']);
  expect(holds(boxes.shop, boxes.take) && holds(boxes.buyer, boxes.send)).toBe(true);
  expect(boxes.bank.y).toBeGreaterThan(boxes.shop.y + boxes.shop.height);
  expect(boxes.buyer.y).toBeGreaterThan(boxes.bank.y + boxes.bank.height);
});

it('draws what it can of a process that is wrongly wired', async () => {
  const boxes = await drawn(
    processWith(`<task id="a" /><task id="b" />${flow('a', 'b')}${flow('b', 'a')}${flow('a', 'inner')}${flow('b', 'on')}
      <subProcess id="sub"><task id="inner" /></subProcess>
      <boundaryEvent id="on" attachedToRef="a" /><boundaryEvent id="astray" attachedToRef="inner" />`),
  );
  expect(Object.keys(boxes).sort()).toEqual(['a', 'a-b', 'b', 'b-a', 'inner', 'on', 'sub']);
});

it('leaves a file as it is if it has a layout, is too large for one, or would lose something', async () => {
  const many = Array.from({ length: MAX_LAID_OUT + 1 }, (_, index) => `<task id="t${index}" />`).join('');
  const files = [
    await withLayout(processWith('<task id="a" />')),
    processWith(many),
    processWith('<task id="a" /><tusk id="b" />'),
    '<a',
  ];
  for (const xml of files) expect(await withLayout(xml)).toBe(xml);
});
