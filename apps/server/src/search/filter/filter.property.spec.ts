import { quoteText } from '@millrace/api';
import { definitions, job, processOf, tag } from '@millrace/engine/diagrams';
import { beforeAll, expect, it } from 'vitest';
import { anyText, forSeeds, spoil, type Dice } from '../../../../../e2e/support/properties.ts';
import { inLine, useNodes, type Tenant } from '../../spec-support/nodes.ts';

type Value = string | number | boolean;
type Row = Record<string, Value | Value[] | null>;
/** Null is SQL's unknown. */
type Truth = boolean | null;

interface Sample {
  text: string;
  /** How tightly it binds: OR, AND, and then all else. */
  level: number;
  holds(row: Row): Truth;
}

const TEXTS = ['a', 'A', 'ab', 'a%', 'a_', 'a\\', "it's", '"', 'é', '😀', '\uffee', '$1', 'NOW', ' OR '];
const NUMBERS = [-1.5, 0, 2, 10, 1e15];
const VALUES: Record<string, Value[]> = {
  workflowId: TEXTS,
  status: ['running', 'completed', 'terminated'],
  outcome: ['completed', 'compensated'],
  version: [1, 2],
  jobType: ['a', 'ab', 'b'],
  amount: NUMBERS,
  label: TEXTS,
  urgent: [true, false],
};
const STRAYS = [
  'NOT ',
  ' AND ',
  ' IN (',
  ' IS ',
  'NULL',
  'NOW()',
  " - 'P9999Y'",
  " + '9999999999d'",
  '1e400',
  '-',
  '.5',
  ' OR startTime < ',
  ' OR duration > ',
  ' OR executionId = ',
  " '0000-01-01' ",
  " OR target < 'met' ",
];

const cluster = useNodes(1);
let tenant: Tenant;

const rows = TEXTS.map((workflowId, index) => {
  const status = VALUES.status[index % 3];
  const unlessNth = (nth: number, value: Value) => (index % nth === nth - 1 ? null : value);
  const attributes = {
    amount: unlessNth(4, NUMBERS[index % 5]),
    label: unlessNth(5, TEXTS[(index * 3) % TEXTS.length]),
    urgent: unlessNth(7, index % 2 === 0),
  };
  const jobType = status === 'running' ? VALUES.jobType.slice(index % 2, 1 + (index % 4)) : [];
  return { workflowId, status, outcome: status === 'completed' ? status : null, version: 1, jobType, ...attributes };
});

beforeAll(async () => {
  tenant = await cluster.tenant();
  const extensions = ['amount', 'label', 'urgent']
    .map((name) => tag('millrace:searchAttribute', { name, value: `=${name}` }))
    .join('');
  const work = job('work', { type: '=item', each: { of: 'types' } });
  await tenant.sdk.deploy([
    { name: 'main.bpmn', content: definitions(processOf('main', inLine(work), { extensions })) },
  ]);
  for (const { workflowId, status, jobType, amount, label, urgent } of rows) {
    await tenant.start(workflowId, { amount, label, urgent, types: status === 'running' ? jobType : ['last'] });
    if (status === 'terminated') await tenant.sdk.terminate(workflowId, { reason: 'It is not needed' });
    if (status !== 'completed') continue;
    const { key, leaseToken } = await tenant.job('last');
    await tenant.sdk.completeJob(key, { leaseToken });
  }
});

const not = (truth: Truth): Truth => (truth === null ? null : !truth);
const order = (one: Value, other: Value) =>
  typeof one === 'string' ? Buffer.from(one).compare(Buffer.from(String(other))) : Number(one) - Number(other);
const inAnyCase = (dice: Dice, word: string) => dice.pick([word, word.toLowerCase(), word.toUpperCase()]);

function anyComparison(dice: Dice): Sample {
  const field = dice.pick(Object.keys(VALUES));
  const isFreeText = VALUES[field] === TEXTS;
  const pick = () => (isFreeText && dice.oneIn(5) ? anyText(dice) : dice.pick(VALUES[field]));
  const [one, other] = [pick(), pick()];
  const [first, second] = [one, other].map((value) => (typeof value === 'string' ? quoteText(value) : String(value)));
  const isNegated = dice.oneIn(2);
  const word = (words: string) => inAnyCase(dice, isNegated ? `NOT ${words}` : words);
  const choices: [string, (value: Value) => boolean, boolean][] = [
    [`${isNegated ? dice.pick(['!=', '<>']) : '='}${first}`, (value) => value === one, isNegated],
    [`< ${first}`, (value) => order(value, one) < 0, false],
    [`<=${first}`, (value) => order(value, one) <= 0, false],
    [`> ${first}`, (value) => order(value, one) > 0, false],
    [`>= ${first}`, (value) => order(value, one) >= 0, false],
    [`${word('IN')}(${first}, ${second})`, (value) => value === one || value === other, isNegated],
    [
      `${word('BETWEEN')} ${first} AND ${second}`,
      (value) => order(value, one) >= 0 && order(value, other) <= 0,
      isNegated,
    ],
  ];
  if (typeof one === 'string')
    choices.push([`${word('STARTS_WITH')} ${first}`, (value) => String(value).startsWith(one), isNegated]);

  const name = dice.oneIn(5) ? `"${field}"` : inAnyCase(dice, field);
  if (dice.oneIn(8)) {
    const holds = (row: Row) => ([row[field] ?? []].flat().length === 0) !== isNegated;
    return { text: `${name} IS ${word('NULL')}`, level: 2, holds };
  }
  const [text, test, isOpposite] = dice.pick(choices);
  const holds = ({ [field]: value }: Row) => (value === null ? null : [value].flat().some(test) !== isOpposite);
  return { text: `${name} ${text}`, level: 2, holds };
}

/** A filter with only the parentheses that it needs, or a few more, and what it means. */
function anyFilter(dice: Dice, depth = 3): Sample {
  if (depth === 0 || dice.oneIn(4)) return anyComparison(dice);
  const level = dice.below(3);
  const parts = dice.several(level === 2 ? 1 : 2, level === 2 ? 1 : 2, () => anyFilter(dice, depth - 1));
  const texts = parts.map((part) => (part.level < level || dice.oneIn(6) ? `(${part.text})` : part.text));
  if (level === 2)
    return { text: `${inAnyCase(dice, 'NOT')} ${texts[0]}`, level, holds: (row) => not(parts[0].holds(row)) };
  const decisive = level === 0;
  const holds = (row: Row) => {
    const truths = parts.map((part) => part.holds(row));
    return truths.includes(decisive) ? decisive : truths.includes(null) ? null : !decisive;
  };
  return { text: texts.join(`${dice.pick([' ', '\n\t'])}${inAnyCase(dice, decisive ? 'OR' : 'AND')} `), level, holds };
}

it('a filter finds exactly the instances of which it is true, by the logic of SQL', () =>
  forSeeds(60, async (dice) => {
    const filter = anyFilter(dice);
    const { body } = await tenant.post('/workflows:search', { filter: filter.text });
    const expected = rows.filter((row) => filter.holds(row)).map(({ workflowId }) => workflowId);

    expect(body.items?.map(({ workflowId }) => workflowId).sort() ?? body, filter.text).toEqual(expected.sort());
  }));

it('a spoilt filter is refused at one of its columns, or else is one that the database runs', () =>
  forSeeds(100, async (dice) => {
    const filter = spoil(dice, anyFilter(dice, 1).text, STRAYS);
    const { status, body } = await tenant.post('/workflows:count', { filter });

    if (body.code !== 'INVALID_FILTER') return expect(body.code ?? status, filter).toBeOneOf([200, 'INVALID_TEXT']);
    expect(body.column, filter).toBeGreaterThan(0);
    expect(body.column - 1 + body.length, filter).toBeLessThanOrEqual(Array.from(filter).length);
  }));
