import type { AlertCondition, AlertRule } from '@millrace/api';
import { expect, it } from 'vitest';
import { BLANK, draftOf, settingsOf } from './rule-draft.ts';

it.each<AlertCondition>([
  { type: 'parked' },
  { type: 'parkedTooLong', workflowType: 'order', for: 'PT4H' },
  { type: 'pastTarget', workflowType: 'order' },
  { type: 'failureShare', percent: 2.5, within: '1h', minInstances: 40 },
  { type: 'noWorker', jobType: 'book-courier', for: '2m' },
  { type: 'longWait', for: '30s' },
])('saves a rule of the type $type as it was opened', (condition) => {
  const channel = { type: 'email' as const, to: ['a@example.com', 'b@example.com'] };
  const settings = { name: 'Night', condition, channel, quietFor: '5m' };
  const rule: AlertRule = {
    ...settings,
    id: '1',
    enabled: true,
    createdAt: '',
    checkedAt: null,
    alerts: [],
    unreached: [],
  };
  expect(settingsOf(draftOf(rule))).toEqual(settings);
});

it('leaves out what was typed for another condition or channel', () => {
  const draft = {
    ...BLANK,
    when: 'longWait',
    workflowType: 'order',
    url: 'x',
    to: ' a@example.com;\nb@example.com, ',
  } as const;
  expect(settingsOf(draft).condition).toEqual({ type: 'longWait', for: '15m' });
  expect(settingsOf(draft).channel).toEqual({ type: 'email', to: ['a@example.com', 'b@example.com'] });
});
