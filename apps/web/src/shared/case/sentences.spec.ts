import type { TimelineEntry } from '@millrace/api';
import { expect, it } from 'vitest';
import { describe } from './sentences.ts';

const by = { id: 'approver-1', name: 'Approver 1' };
const to = { username: 'approver-2', name: 'Approver 2' };
const entry = { at: '', step: 'Check', by: null, to: null, revision: null, note: null };

it.each<[Partial<TimelineEntry> & Pick<TimelineEntry, 'kind'>, string, string?]>([
  [{ kind: 'started' }, 'It was started'],
  [{ kind: 'decided', by, note: 'Approve' }, 'Approver 1 chose “Approve” in “Check”'],
  [{ kind: 'decided', by: { ...by, for: { id: 'a', name: 'Analyst' } } }, 'Approver 1, for Analyst, completed “Check”'],
  [{ kind: 'delegated', by, to, note: 'Away {today}' }, 'Approver 1 delegated “Check” to Approver 2', 'Away {today}'],
  [{ kind: 'stepDone', step: '<b>{who}</b>' }, '“<b>{who}</b>” was done'],
  [{ kind: 'askedAgain', note: 'expired' }, '“Check” was asked for again, as the decision had expired'],
  [{ kind: 'wentOnLapsed', note: 'expired' }, '“Check” went on, although its approval had expired'],
  [{ kind: 'ended', note: 'timedOut' }, 'It ran out of time'],
])('words %j', (given, sentence, quote) => {
  expect(describe({ ...entry, ...given })).toEqual({ sentence, quote });
});
