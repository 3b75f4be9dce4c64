import { expect, it } from 'vitest';
import { decision, evaluate, file, input, literal, requires, resultOf, text } from '../spec-support/model.ts';

const TYPES = `
  <itemDefinition name="Grade"><typeRef>string</typeRef><allowedValues>${text('"A", "B"')}</allowedValues></itemDefinition>
  <itemDefinition name="Grades" isCollection="1">
    <typeRef>Grade</typeRef><typeConstraint>${text('count(?) < 3')}</typeConstraint>
  </itemDefinition>
  <itemDefinition name="Task">
    <itemComponent name="Due-by"><typeRef>date</typeRef></itemComponent>
    <itemComponent name="parts" isCollection="true"><typeRef>Task</typeRef></itemComponent>
  </itemDefinition>`;

const reading = (type: string, feel: string) =>
  file(TYPES + input('given', type) + decision('main', requires('Input', 'given') + literal(feel)));

it.each([
  ['date', '2030-05-06', 'given.month', 5],
  ['time', '08:15:00Z', 'given.minute', 15],
  ['date and time', '2030-05-06T08:15:00+02:00', 'given.hour', 8],
  ['dateTime', '2030-05-06T08:15:00', 'given.hour', 8],
  ['days and time duration', 'PT36H', 'given.days', 1],
  ['yearMonthDuration', 'P18M', 'given.years', 1],
  ['list&lt;date>', ['2030-05-06'], 'given.day', [6]],
  ['string', '2030-05-06', 'given instance of string', true],
  ['Grade', 'A', 'given instance of Grade', true],
  ['Grades', 'A', 'given', ['A']],
  ['Task', { parts: [{ 'Due-by': '2030-05-06' }] }, '[given.Due-by, given.parts[1].Due-by.year]', [null, 2030]],
])('reads JSON as the type %s', (type, given, feel, result) => {
  expect(resultOf(reading(type, feel), { given })).toEqual(result);
});

it.each([
  ['number', '1', 'is a string, which does not fit the type number'],
  ['date', 'soon', 'is a string, which does not fit the type date'],
  ['Grade', 'C', 'is not among the values that the type Grade allows'],
  ['Grades', ['A', 'C'], 'is not among the values'],
  ['Grades', ['A', 'A', 'A'], 'is not among the values'],
  ['Task', { parts: [1] }, 'does not fit the type Task'],
])('makes null a %s that is %j', (type, given, warning) => {
  expect(evaluate(reading(type, 'given'), { given })).toMatchObject({
    result: null,
    warnings: [expect.stringContaining(warning)],
  });
});

it.each([
  ['Grade', '["B"]', 'B'],
  ['Grade', '"C"', null],
  ['number', '"1"', null],
])('holds a result to the type %s: %s gives %j', (type, feel, result) => {
  expect(resultOf(file(TYPES + decision('main', literal(feel), type)))).toEqual(result);
});
