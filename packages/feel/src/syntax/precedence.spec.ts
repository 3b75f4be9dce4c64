import { expect, it } from 'vitest';
import { picker } from '../spec-support/evaluate.ts';
import { parseExpression } from './parse.ts';
import { Vocabulary } from './vocabulary.ts';

/** An expression with only the brackets that the standard needs, and with all. */
interface Written {
  level: number;
  sparse: string;
  full: string;
}

const OPERATORS = [['or'], ['and'], ['=', '!=', '<', '>=', 'in', 'between'], ['+', '-'], ['*', '/'], ['**']];
const ATOMS = [
  'a',
  'b c',
  '2',
  '"s"',
  'true',
  'null',
  'a.b',
  'a[1]',
  'f(a)',
  'not(a)',
  '[a, 1]',
  '[1..a]',
  '{k: a}.k',
  '-a',
];
const COMPARISON = 2;
const pick = picker(3);

function write(depth: number): Written {
  if (depth === 0 || pick([1, 2, 3, 4, 5]) === 1) {
    const atom = pick(ATOMS);
    return { level: OPERATORS.length, sparse: atom, full: `(${atom})` };
  }
  const level = pick([0, 1, 2, 2, 3, 4, 5]);
  const operator = pick(OPERATORS[level]);
  const [left, right, high] = [write(depth - 1), write(depth - 1), write(operator === 'between' ? depth - 1 : 0)];
  const spell = (part: (written: Written, least: number) => string): string => {
    // After `in`, a bracket would start a list of tests.
    const last = operator === 'in' ? `f(${part(right, 0)})` : part(right, level + 1);
    const rest = operator === 'between' ? ` and ${part(high, COMPARISON + 1)}` : '';
    return `${part(left, level)} ${operator} ${last}${rest}`;
  };
  return {
    level,
    sparse: spell(({ level: own, sparse }, least) => (own < least ? `(${sparse})` : sparse)),
    full: `(${spell(({ full }) => full)})`,
  };
}

function treeOf(source: string): string {
  const node = parseExpression(source, { inScope: new Vocabulary(), members: new Vocabulary() });
  const ungroup = (part) => (part?.kind === 'group' ? ungroup(part.operand) : part);
  // The brackets move the names along.
  return JSON.stringify(node, (key, part) => (key === 'at' || key === 'keysAt' ? undefined : ungroup(part)));
}

it('reads any mix of operators as if it had all its brackets', () => {
  for (let round = 0; round < 1500; round++) {
    const { sparse, full } = write(1 + (round % 3));

    expect(treeOf(sparse), sparse).toBe(treeOf(full));
  }
});
