import { expect, it } from 'vitest';
import { alertView, firing, MAX_FIRING, review, type Watch, type Watched } from './watch.ts';

const QUIET = 60;
const subjects = (alerts: Watched[]) => alerts.map(({ subject }) => subject);

/** Checks at each time, finding those subjects. Gives what was told, as `TIME +fired -cleared`. */
function told(...checks: [number, string[]][]): { messages: string[]; watch: Watch } {
  let watch: Watch = { alerts: [] };
  const messages: string[] = [];
  for (const [now, found] of checks) {
    const findings = found.map((subject) => ({ subject, text: subject, count: 1 }));
    const { fired, cleared, watch: next } = review(watch, findings, now, QUIET);
    const news = [...subjects(fired).map((one) => `+${one}`), ...subjects(cleared).map((one) => `-${one}`)];
    if (news.length > 0) messages.push([now, ...news].join(' '));
    watch = next;
  }
  return { messages, watch };
}

it('tells once that an alert fires, and once that it has cleared', () => {
  const { messages, watch } = told([0, []], [5, ['a']], [10, ['a']], [500, ['a']], [505, []], [900, []]);
  expect(messages).toEqual(['5 +a', '505 -a']);
  expect(watch.alerts).toEqual([]);
});

it('gathers what happens in the quiet time into one message', () => {
  expect(told([0, ['a']], [5, ['a', 'b']], [59, ['b', 'c']], [60, ['b', 'c']]).messages).toEqual([
    '0 +a',
    '60 +b +c -a',
  ]);
});

it('says nothing of an alert that flaps within the quiet time', () => {
  expect(told([0, ['a']], [10, []], [20, ['a']], [70, ['a']]).messages).toEqual(['0 +a']);
});

it('still tells of one that came and went within the quiet time', () => {
  expect(told([0, ['a']], [10, ['a', 'b']], [20, ['a']], [60, ['a']]).messages).toEqual(['0 +a', '60 +b -b']);
});

it('follows a bounded number, and clears none merely because others have come', () => {
  const many = Array.from({ length: MAX_FIRING + 50 }, (_, index) => `new-${index}`);
  const { messages, watch } = told([0, ['old']], [100, [...many, 'old']]);
  expect(subjects(firing(watch))).toEqual(['old', ...many.slice(0, MAX_FIRING - 1), 'overflow']);
  expect(messages[1]).not.toContain('-old');
});

it('gives an alert one id until it clears, and another when it comes back', () => {
  const idOf = (more: Partial<Watched>) => alertView('1', { subject: 'a', text: '', count: 1, since: 0, ...more }).id;
  expect(idOf({ count: 200, clearedAt: 9 })).toBe(idOf({}));
  expect(idOf({ since: 10 })).not.toBe(idOf({}));
});
