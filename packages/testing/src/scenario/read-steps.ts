import { addDuration, TimeError } from '@millrace/bpmn';
import type { JsonObject } from '@millrace/feel';
import type { Action, Choice, Expectation, Selection, Step, Target } from './scenario.ts';
import type { Fields, YamlValue } from './yaml-value.ts';

const STATUSES = ['running', 'completed', 'canceled', 'terminated', 'timedOut', 'continued'] as const;

/** Text that `parse` accepts as a time or a duration. */
export function readTime(value: YamlValue, parse: (text: string) => number): string {
  const text = value.text();
  try {
    parse(text);
  } catch (error) {
    if (error instanceof TimeError) value.fail(`cannot be read. ${error.message}`);
    throw error;
  }
  return text;
}

export function readPaths(value: YamlValue): string[] {
  const paths = readNames(value);
  return paths.length > 0 ? paths : value.fail('must name at least one file.');
}

const readDuration = (value: YamlValue): string => readTime(value, (text) => addDuration(0, text));
const readNames = (value: YamlValue): string[] => value.list().map((item) => item.name());
const readCounts = (value: YamlValue): Record<string, number> =>
  Object.fromEntries([...value.entries()].map(([name, count]) => [name, count.count(0)]));
const readVariables = (fields: Fields<'variables'>): JsonObject => fields.optional('variables')?.object() ?? {};

const readSelection = (fields: Fields<'element' | 'where'>): Selection => ({
  element: fields.required('element').name(),
  where: fields.optional('where')?.object(),
});

const readChoice = (fields: Fields<'element' | 'where' | 'nth'>): Choice => ({
  ...readSelection(fields),
  nth: fields.optional('nth')?.count(1),
});

const readOneOf = <Word extends string>(value: YamlValue, words: readonly Word[]): Word =>
  words.find((word) => word === value.text()) ?? value.fail(`must be one of ${words.join(', ')}.`);

const readTarget = (fields: Fields<'process' | 'nth'>): Target => ({
  process: fields.optional('process')?.name(),
  nth: fields.optional('nth')?.count(1),
});

const CHECKS: { [Key in keyof Expectation]-?: (value: YamlValue) => Expectation[Key] } = {
  status: (value) => readOneOf(value, STATUSES),
  active: readNames,
  completed: readCounts,
  terminated: readCounts,
  order: readNames,
  variables: (value) => value.object(),
  absent: readNames,
  sees(value): Expectation['sees'] {
    const fields = value.fields('element', 'where', 'variables');
    return { ...readSelection(fields), variables: readVariables(fields) };
  },
  incidents: readNames,
  instances: readCounts,
};

export const CHECK_NAMES = Object.keys(CHECKS);

type Readers = { [Kind in Action['kind']]: (value: YamlValue) => Action & { kind: Kind } };

const READERS: Readers = {
  start(value) {
    const fields = value.fields('process', 'variables', 'by');
    const by = fields.optional('by')?.name();
    return { kind: 'start', process: fields.required('process').name(), variables: readVariables(fields), by };
  },
  complete(value) {
    const fields = value.fields('element', 'variables', 'where', 'nth', 'by', 'groups', 'refused');
    const [by, groups] = [fields.optional('by')?.name(), fields.optional('groups')];
    if (groups && by === undefined) groups.fail('needs "by" beside it, to say whose groups they are.');
    const person = by === undefined ? undefined : { by, groups: groups && readNames(groups) };
    const refused = fields.optional('refused')?.name();
    return { kind: 'complete', ...readChoice(fields), variables: readVariables(fields), person, refused };
  },
  fail(value) {
    const fields = value.fields('element', 'message', 'where', 'nth', 'retryable');
    const message = fields.optional('message')?.text() ?? 'The scenario failed this job.';
    const retryable = fields.optional('retryable');
    return {
      kind: 'fail',
      ...readChoice(fields),
      message,
      retryable: retryable && readOneOf(retryable, ['true', 'false']) === 'true',
    };
  },
  throw(value) {
    const fields = value.fields('element', 'code', 'variables', 'where', 'nth');
    const code = fields.required('code').name();
    return { kind: 'throw', ...readChoice(fields), code, variables: readVariables(fields) };
  },
  publish(value) {
    const fields = value.fields('message', 'key', 'ttl', 'id', 'variables');
    const ttl = fields.optional('ttl');
    return {
      kind: 'publish',
      message: fields.required('message').name(),
      key: fields.optional('key')?.text() ?? '',
      ttl: ttl ? readDuration(ttl) : 'PT0S',
      id: fields.optional('id')?.name(),
      variables: readVariables(fields),
    };
  },
  broadcast(value) {
    const fields = value.fields('signal', 'variables');
    return { kind: 'broadcast', signal: fields.required('signal').name(), variables: readVariables(fields) };
  },
  advance: (value) => ({ kind: 'advance', duration: readDuration(value) }),
  set(value) {
    const fields = value.fields('variables', 'process', 'nth');
    return { kind: 'set', ...readTarget(fields), variables: fields.required('variables').object() };
  },
  resolve(value) {
    const fields = value.fields('element', 'nth', 'action', 'variables', 'code', 'effect');
    const [written, effect] = [fields.optional('action'), fields.optional('effect')];
    const action = written ? readOneOf(written, ['retry', 'complete', 'throw']) : 'retry';
    if (action !== 'throw') fields.optional('code')?.fail('needs "action: throw" beside it.');
    return {
      kind: 'resolve',
      element: fields.required('element').name(),
      nth: fields.optional('nth')?.count(1),
      action,
      variables: readVariables(fields),
      code: action === 'throw' ? fields.required('code').name() : undefined,
      effect: effect && readOneOf(effect, ['absent', 'unknown'] as const),
    };
  },
  activate(value) {
    const fields = value.fields('element', 'process', 'nth');
    return { kind: 'activate', element: fields.required('element').name(), ...readTarget(fields) };
  },
  cancel: (value) => ({ kind: 'cancel', ...readTarget(value.fields('process', 'nth')) }),
  terminate: (value) => ({ kind: 'terminate', ...readTarget(value.fields('process', 'nth')) }),
  deploy: (value) => ({ kind: 'deploy', paths: readPaths(value) }),
  expect(value) {
    const fields = value.fields(...CHECK_NAMES, 'process', 'nth');
    const checks = Object.entries(CHECKS).flatMap(([name, read]) => {
      const check = fields.optional(name);
      return check ? [[name, read(check)] as const] : [];
    });
    if (checks.length === 0) value.fail(`checks nothing. Give it one of ${CHECK_NAMES.join(', ')}.`);
    return { kind: 'expect', ...readTarget(fields), expectation: Object.fromEntries(checks) };
  },
};

export function readStep(item: YamlValue): Step {
  const [first, second] = item.entries();
  if (!first) return item.fail('is an empty step. Write one such as "- start: { process: order }".');
  second?.[1].fail('is a second key in one step. Start a new step with "- ", or indent it under the first key.');
  const [kind, value] = first;
  const read = Object.entries(READERS).find(([name]) => name === kind)?.[1];
  if (!read) return value.fail(`is not a kind of step. Use ${Object.keys(READERS).join(', ')}.`);
  return { ...read(value), line: value.line };
}
