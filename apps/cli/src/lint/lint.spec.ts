import { call, definitions, job, processOf, sequence, start } from '@millrace/engine/diagrams';
import { expect, it } from 'vitest';
import { lint } from './lint.ts';

const file = (id: string, step: string) => ({
  name: id,
  content: Buffer.from(definitions(processOf(id, sequence(start('start'), step)))),
});

it('looks for a called process among all the given files', () => {
  const parent = file('parent', call('call', 'child', {}, { bindingType: 'deployment' }));
  expect(lint([parent])).toMatchObject([{ deployable: true, problems: [{ code: 'TARGET_NOT_IN_DEPLOYMENT' }] }]);
  expect(lint([parent, file('child', job('work'))])[0].problems).toEqual([]);
});
