import { expect, it } from 'vitest';
import { describeChoice } from './describe-instance.ts';

const moment = { event: 9, at: '2030-01-01T00:00:00Z', version: 1 };

it('says of each flow what its condition read, and who had set that', () => {
  const setBy = { ...moment, event: 4, source: 'job', elementId: 'score', by: 'till' } as const;
  const reads = [
    { path: ['score'], value: '70', setBy },
    { path: ['order', 'limit'], value: null, missing: true as const, setBy: null },
  ];
  const branches = [
    {
      flowId: 'high',
      targetId: 'a',
      taken: false,
      isDefault: false,
      condition: 'score > order.limit',
      result: false,
      reads,
    },
    { flowId: 'low', targetId: 'b', taken: true, isDefault: true, reads: [] },
  ];

  expect(describeChoice({ ...moment, kind: 'conditions', elementId: 'route', arrivedBy: [], branches })).toEqual([
    'not taken high: score > order.limit -> false',
    '  score was "70" (job at score by till, event 4)',
    '  order.limit did not exist',
    'taken low (default)',
  ]);
});
