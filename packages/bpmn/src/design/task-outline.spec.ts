import { expect, it } from 'vitest';
import { elements, extensions, flow, flows, leadingTo, read } from '../spec-support/diagram.ts';
import { taskOutline, type TaskOutline } from './task-outline.ts';

function outlineOf(settings: string, ...conditions: string[]): TaskOutline | undefined {
  const ways = conditions.map((condition, index) => elements('task', `t${index}`) + flow('g', `t${index}`, condition));
  const body = `<userTask id="x">${extensions(settings)}</userTask><exclusiveGateway id="g"/>${flows('x g')}`;
  const [process] = read(leadingTo(body + ways.join(''))).processes;
  return process && taskOutline(process, 'x');
}

const mappings = (content: string): string => `<zeebe:ioMapping>${content}</zeebe:ioMapping>`;

it.each([
  [['=approved', '=not(approved)'], [{ name: 'approved', type: 'boolean' }]],
  [['=review.ok = true'], [{ name: 'review.ok', type: 'boolean' }]],
  [
    ['=score > 3 and urgent'],
    [
      { name: 'score', type: 'number' },
      { name: 'urgent', type: 'boolean' },
    ],
  ],
  [['=way = "pay"', '=way in ("hold", "drop")'], [{ name: 'way', type: 'string', options: ['pay', 'hold', 'drop'] }]],
  [['=way = "pay"'], [{ name: 'way', type: 'string' }]],
  [['=some line in lines satisfies line.ok', '=millrace.startedBy = "a"'], [{ name: 'lines' }]],
])('asks for what the conditions %j read', (conditions, writes) => {
  expect(outlineOf('', ...conditions)?.writes).toEqual(writes);
});

it('never asks for the evidence, or for what the task reads', () => {
  const settings = `<millrace:approval evidence="amount"/>${mappings('<zeebe:input source="=order.risk" target="risk"/>')}`;

  expect(outlineOf(settings, '=approved and amount > 5 and order.risk > 1')).toEqual({
    reads: ['risk'],
    writes: [{ name: 'approved', type: 'boolean' }],
  });
});

it('asks for the source of an output mapping, in the way that its target is tested', () => {
  const settings = mappings('<zeebe:output source="=ok" target="first.approved"/>');

  expect(outlineOf(settings, '=first.approved and other')?.writes).toEqual([{ name: 'ok', type: 'boolean' }]);
});
