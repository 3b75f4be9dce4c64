import type { Json } from '@millrace/feel';
import type { Action, Difference, Expectation, ScenarioFailure } from '@millrace/testing';
import { formatList, formatValue } from '../../../shared/i18n/format.ts';
import { t as tryWords } from '../try/messages.ts';
import type { Names } from '../try/snapshot.ts';
import { detailOf, moveInWords, nameIn, quotedList, valuesInWords, withNames } from '../try/words.ts';
import { baseNameOf } from '../workspace/files.ts';
import { t } from './messages.ts';

const named = (ids: string[], names: Names): string => quotedList(ids.map((id) => nameIn(names, id)));

const COUNTED = {
  completed: ['expect.completed', 'expect.notCompleted'],
  terminated: ['expect.terminated', 'expect.notTerminated'],
  instances: ['expect.instances', 'expect.notInstances'],
} as const;

function countsInWords(what: keyof typeof COUNTED, expectation: Expectation, names: Names): string[] {
  const counts = Object.entries(expectation[what] ?? {});
  const groups = [counts.filter(([, count]) => count > 0), counts.filter(([, count]) => count === 0)];
  return COUNTED[what].flatMap((key, at) => {
    const items = groups[at]?.map(([id, count]) => t('times', { name: nameIn(names, id), count: count || 1 })) ?? [];
    return items.length > 0 ? [t(key, { names: formatList(items) })] : [];
  });
}

function expectationInWords(expectation: Expectation, names: Names): string[] {
  const { status, active, incidents, order, variables, absent, sees } = expectation;
  return [
    status && t('expect.status', { status: t('status', { status }) }),
    active && t('expect.active', { count: active.length, names: named(active, names) }),
    incidents && t('expect.incidents', { count: incidents.length, names: named(incidents, names) }),
    ...countsInWords('completed', expectation, names),
    ...countsInWords('terminated', expectation, names),
    ...countsInWords('instances', expectation, names),
    order && t('expect.order', { names: named(order, names) }),
    sees && t('expect.sees', { name: nameIn(names, sees.element), values: valuesInWords(sees.variables) }),
    variables && valuesInWords(variables),
    absent && t('expect.absent', { names: formatList(absent) }),
  ].flatMap((line) => line || []);
}

export function stepInWords(step: Action, names: Names): { title: string; lines: string[] } {
  if (step.kind === 'deploy')
    return { title: t('move.deploy', { files: formatList(step.paths.map(baseNameOf)) }), lines: [] };
  if (step.kind !== 'expect') return { title: moveInWords(step, names), lines: [detailOf(step)].filter(Boolean) };
  const { process, nth = 1, expectation } = step;
  const title = process === undefined ? t('move.expect') : t('move.expectOf', { name: nameIn(names, process), nth });
  return { title, lines: expectationInWords(expectation, names) };
}

/** Text is quoted, so that 40 and "40" do not read alike. A long value arrives cut short, and stays as it is. */
function shownValue(shown: string): string {
  if (shown === 'absent') return t('notSet');
  try {
    const value = JSON.parse(shown) as Json;
    return typeof value === 'string' ? tryWords('quoted', { name: value }) : formatValue(value);
  } catch {
    return shown;
  }
}

function differenceInWords({ what, expected, actual }: Difference, step: Action | undefined, names: Names): string {
  const [kind = '', ...rest] = what.split('.');
  const name = rest.join('.');
  const both = (word: (side: string) => string): { expected: string; actual: string } => ({
    expected: word(expected),
    actual: word(actual),
  });
  const element = step?.kind === 'expect' ? step.expectation.sees?.element : undefined;
  switch (kind) {
    case 'status':
      return t(
        'differs.status',
        both((status) => t('status', { status })),
      );
    case 'active':
    case 'incidents':
    case 'order':
      return t(
        `differs.${kind}`,
        both((list) => (list === '[]' ? t('nothing') : named(list.slice(1, -1).split(', '), names))),
      );
    case 'completed':
    case 'terminated':
    case 'instances':
      return t('differs.count', {
        name: nameIn(names, name),
        verb: t('verb', { kind }),
        expected: Number(expected),
        actual: Number(actual),
      });
    case 'variables':
      return t('differs.variables', { name, ...both(shownValue) });
    default:
      return element !== undefined && name !== ''
        ? t('differs.sees', {
            element: nameIn(names, element),
            name: name.slice(element.length + 1),
            ...both(shownValue),
          })
        : t(
            'differs.other',
            both((side) => withNames(side, names)),
          );
  }
}

/** Why a scenario failed, and where its instances stood. */
export function failureInWords(failure: ScenarioFailure, step: Action | undefined, names: Names): string[] {
  const { message, differences, trails } = failure;
  const incidents = trails
    .flatMap((trail) => trail.incidents)
    .map((each) => t('incidentAt', { name: nameIn(names, each.elementId), message: withNames(each.message, names) }));
  if (differences.length > 0) return [...differences.map((each) => differenceInWords(each, step, names)), ...incidents];
  const waiting = trails
    .filter(({ active }) => active.length > 0)
    .map(({ process, active }) => t('waitsAt', { process: nameIn(names, process), names: named(active, names) }));
  return [...message.split('\n').map((line) => withNames(line.trim(), names)), ...waiting, ...incidents];
}
