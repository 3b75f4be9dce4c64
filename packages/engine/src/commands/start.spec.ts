import { expect, it } from 'vitest';
import { call, job, on, processOf, sequence, start } from '../spec-support/diagram.ts';
import { engineFor, inLine } from '../spec-support/engine.ts';

const large = sequence(start('large', on.condition('total > 100')), job('review'));

it('refuses a start whose input meets no condition, and names the conditions', async () => {
  const engine = await engineFor(large);
  await expect(engine.start('main', { total: 5 })).rejects.toMatchObject({
    code: 'NO_START_CONDITION_MET',
    message: expect.stringContaining('total > 100'),
  });
  expect(engine.instances()).toEqual([]);
});

it('refuses to start a process that only events start', async () => {
  const engine = await engineFor(start('mail', on.message('mail')) + start('daily', on.timer('R/P1D', 'Cycle')));
  await expect(engine.start('main')).rejects.toThrow('starts only by message or timer');
});

it('begins a called process at its none start event, whatever conditions hold', async () => {
  const engine = await engineFor(
    inLine(call('x', 'other')),
    {},
    processOf('other', large + sequence(start('plain'), job('file'))),
  );
  await engine.start('main', { total: 500 });
  engine.instances('other')[0].expect({ active: ['file'] });
});
