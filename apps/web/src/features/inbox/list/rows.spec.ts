import { describe, expect, it } from 'vitest';
import type { InboxItem, Page } from '@millrace/api';
import { catchUp, holdStill, nextAfter, withHead, withTail, type Row } from './rows.ts';

// A letter is an item. In capitals, it is a row that has gone.
const items = (letters: string) => letters.split('').map((key) => ({ key, ending: null }) as InboxItem);
const rows = (letters: string): Row[] =>
  items(letters.toLowerCase()).map((item, index) => ({ item, isGone: item.key !== letters[index] }));
const page = (letters: string, next: string | null): Page<InboxItem> => ({ items: items(letters), next });

describe('a list that is held still', () => {
  it('keeps gone rows in place, and holds back what would push rows down', () => {
    expect(holdStill(rows('abc'), items('xcya'))).toEqual({ rows: rows('aBc'), heldBack: 2 });
  });

  it('adds what belongs at its end', () => {
    expect(holdStill(rows('ab'), items('abcd'))).toEqual({ rows: rows('abcd'), heldBack: 0 });
    expect(holdStill([], items('ab'))).toEqual({ rows: rows('ab'), heldBack: 0 });
  });

  it('revives a row that comes back', () => {
    expect(holdStill(rows('aB'), items('ab')).rows).toEqual(rows('ab'));
  });
});

describe('a list that catches up', () => {
  it('drops gone rows, but for the open one', () => {
    expect(catchUp(rows('aBcd'), items('xad'), 'c').rows).toEqual(rows('xaCd'));
    expect(catchUp(rows('ab'), items('b'), 'a').rows).toEqual(rows('Ab'));
    expect(catchUp(rows('Ab'), items('b'), undefined).rows).toEqual(rows('b'));
  });
});

describe('the next row', () => {
  it.each([
    ['abc', 'a', 'b'],
    ['aBc', 'a', 'c'],
    ['abc', 'c', 'a'],
    ['abc', 'z', 'a'],
    ['aB', 'a', undefined],
  ])('in %s after %s is %s', (letters, key, next) => {
    expect(nextAfter(rows(letters), key)?.key).toBe(next);
  });
});

describe('pages', () => {
  it('keeps what was loaded beyond a start that is read again', () => {
    expect(withHead(page('abcdef', 'f'), page('acd', 'd'))).toEqual(page('acdef', 'f'));
    expect(withHead(page('abcdef', 'f'), page('xab', 'b'))).toEqual(page('xabcdef', 'f'));
    expect(withHead(page('abcdef', 'f'), page('fab', 'b'))).toEqual(page('fabcde', 'f'));
  });

  it('starts over when the new start is the whole list, or shares nothing with the old', () => {
    expect(withHead(page('abcdef', 'f'), page('af', null))).toEqual(page('af', null));
    expect(withHead(page('abcdef', 'f'), page('xyz', 'z'))).toEqual(page('xyz', 'z'));
  });

  it('lists a row once, though it has moved to a later page', () => {
    expect(withTail(page('ab', 'b'), page('ac', null))).toEqual(page('abc', null));
  });
});
