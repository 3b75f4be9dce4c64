import { RESERVED_ATTRIBUTE_NAMES } from '@millrace/bpmn';
import { expect, it } from 'vitest';
import { conditionOf, MAX_LOOK_UPS, sqlOf } from './conditions.ts';
import { FIELDS } from './fields.ts';
import { FilterError } from './filter-error.ts';
import { MAX_DEPTH, parseFilter } from './parse.ts';
import { outlineOf } from './terms.ts';

function compile(text: string, now = 0) {
  const values = [];
  const bind = (value) => `$${values.push(value)}`;
  const condition = conditionOf(text, parseFilter(text), { attributes: ['amount'], now });
  return { sql: sqlOf(condition, bind, ({ table, where }) => `${table}: ${where(bind)}`), values };
}

/** With the mistake in «». */
function mistakeIn(text: string) {
  try {
    compile(text);
  } catch (error) {
    if (!(error instanceof FilterError)) throw error;
    const characters = Array.from(text);
    characters.splice(error.column - 1 + error.length, 0, '»');
    characters.splice(error.column - 1, 0, '«');
    return { marked: characters.join(''), message: error.message };
  }
  throw new Error('The filter was accepted');
}

it.each([
  ['version = 1 OR version = 2 AND version = 3', 'version = 1 OR (version = 2 AND version = 3)'],
  ['NOT version = 1 AND version = 2', '(NOT (version = 1)) AND version = 2'],
  ['version BETWEEN 1 AND 2 AND version = 3', '(version BETWEEN 1 AND 2) AND version = 3'],
  ['NOT (version = 1 OR NOT version = 2)', 'version != 1 AND version = 2'],
  ['not(VERSION in(1,2))\n\tand"version"<>3', 'version NOT IN (1, 2) AND version != 3'],
])('reads %j as %j', (written, meant) => {
  expect(compile(written)).toEqual(compile(meant));
});

it.each([
  ['2030-03-15', "- 'P1M'", '2030-02-15'],
  ['2030-03-31', "- 'P1M1D'", '2030-02-27'],
  ['2028-03-01', "- 'P1Y'", '2027-03-01'],
  ['2030-03-01', "- '24h'", '2030-02-28'],
  ['2030-01-31', "+ 'P1M'", '2030-02-28'],
])('counts by the calendar: on %s, NOW() %s is %s', (today, offset, meant) => {
  expect(compile(`startTime > NOW() ${offset}`, Date.parse(today))).toEqual(compile(`startTime > '${meant}'`));
});

it('keeps what was written out of the SQL', () => {
  const text = `x'); DROP TABLE instance; -- "\\ $1 NOW`;
  const quoted = `'${text.replaceAll("'", "''")}'`;
  const { sql, values } = compile(`workflowId = ${quoted} OR amount STARTS_WITH ${quoted} OR jobType IN (${quoted})`);
  expect(sql).not.toMatch(/DROP|'/);
  expect(values).toEqual([text, 'amount', `${text.replace('\\', '\\\\')}%`, [text]]);
});

it.each([
  [`«colour» = 'red'`, 'workflowType'],
  [`«amout» > 5`, 'Did you mean amount?'],
  [`«start_time» > NOW()`, 'Did you mean startTime?'],
  [`status = «'open'»`, "one of 'running'"],
  [`workflowType = «main»`, "Write 'main'."],
  [`status = «"running"»`, "Write 'running'."],
  [`status = 'running'«;» DROP TABLE instance`, 'At column 19'],
  [`status = «'running AND parked»`, 'never closes'],
  [`workflowId = «'it''s»`, 'never closes'],
  [`workflowId = '😀é' AND «»`, 'At column 23 the filter needs a field, but it ends there'],
  [`version = «99999999999»`, 'whole number'],
  [`version = «1.5»`, 'whole number'],
  [`amount = «9007199254740993»`, 'kept exactly'],
  [`amount IN (1, «'2'»)`, 'a number'],
  [`startTime > «'yesterday'»`, 'a time'],
  [`startTime > «'2030-02-30'»`, 'a time'],
  [`startTime > «NOW() - 'soon'»`, 'a time'],
  [`startTime > «NOW() - 'P999999Y'»`, 'a time'],
  [`duration > «5»`, 'a duration'],
  [`outcome = «NULL»`, 'IS NULL'],
  [`status «==» 'running'`, 'one ='],
  [`parked = true «&&» version = 1`, 'Write AND'],
  [`workflowId «LIKE» 'a%'`, 'STARTS_WITH'],
  [`«version STARTS_WITH '1'»`, 'not text'],
  [`version «AND» parked`, 'compared with'],
  [`version BETWEEN 1 «OR» 2`, 'BETWEEN'],
  [`version IN («)»`, 'a value'],
  [`(parked«»`, 'closing parenthesis'],
  [`parked«)»`, 'its end'],
  [`${'('.repeat(MAX_DEPTH)}«(»${'('.repeat(3000)}`, 'levels of nesting'],
  [`${'NOT '.repeat(MAX_DEPTH)}«NOT» parked`, 'levels of nesting'],
  [`${'amount = 1 OR '.repeat(MAX_LOOK_UPS)}«amount = 1»`, `limit of ${MAX_LOOK_UPS}`],
])('points at the mistake in %s', (marked, words) => {
  expect(mistakeIn(marked.replaceAll(/[«»]/g, ''))).toEqual({ marked, message: expect.stringContaining(words) });
});

it('splits a filter into terms that keep their meaning when joined again', () => {
  const text = `PARKED and (version not in (1, 2) AND startTime > now() - '1h') AND (amount = 1 OR amount = 2)`;
  expect(outlineOf(text, parseFilter(text), [...FIELDS.keys()])).toEqual({
    joinedBy: 'AND',
    terms: [
      { text: 'PARKED', comparison: { field: 'parked', operator: '=', values: [true] } },
      { text: 'version not in (1, 2)', comparison: { field: 'version', operator: 'NOT IN', values: [1, 2] } },
      { text: "startTime > now() - '1h'", comparison: { field: 'startTime', operator: '>', values: [{ ago: '1h' }] } },
      { text: '(amount = 1 OR amount = 2)', comparison: null },
    ],
  });
});

it('has no field whose name a search attribute could take', () => {
  expect([...FIELDS.keys()].filter((name) => !RESERVED_ATTRIBUTE_NAMES.has(name.toLowerCase()))).toEqual([]);
});
