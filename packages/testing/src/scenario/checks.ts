import type { Json, JsonObject } from '@millrace/feel';
import type { HistoryEntry, InstanceSummary, InstanceView, OpenWork } from './scenario-host.ts';
import type { Expectation } from './scenario.ts';

export interface Difference {
  what: string;
  expected: string;
  actual: string;
}

export interface Observed extends InstanceView {
  history: HistoryEntry[];
  /** The instance's open jobs and tasks, of the element that `sees` names at least. */
  work: OpenWork[];
}

const MAX_SHOWN = 500;

const own = (object: JsonObject, name: string): Json | undefined =>
  Object.hasOwn(object, name) ? object[name] : undefined;

export function show(value: Json | undefined): string {
  const text = value === undefined ? 'absent' : JSON.stringify(value);
  return text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}…` : text;
}

const showIds = (ids: string[]): string => `[${ids.join(', ')}]`;

function isSame(one: Json | undefined, other: Json | undefined): boolean {
  if (typeof one !== 'object' || typeof other !== 'object' || one === null || other === null) return one === other;
  if (Array.isArray(one) || Array.isArray(other)) {
    if (!Array.isArray(one) || !Array.isArray(other)) return false;
    return one.length === other.length && one.every((item, at) => isSame(item, other[at]));
  }
  return Object.keys(one).length === Object.keys(other).length && includes(one, other);
}

export const includes = (values: JsonObject, wanted: JsonObject = {}): boolean =>
  Object.entries(wanted).every(([name, value]) => isSame(own(values, name), value));

const compare = (what: string, expected: string, actual: string): Difference[] =>
  expected === actual ? [] : [{ what, expected, actual }];

const compareIds = (what: string, expected: string[] | undefined, actual: string[]): Difference[] =>
  expected ? compare(what, showIds(expected.toSorted()), showIds(actual.toSorted())) : [];

const compareCounts = (what: string, expected: Record<string, number> | undefined, ids: string[]): Difference[] =>
  Object.entries(expected ?? {}).flatMap(([id, count]) =>
    compare(`${what}.${id}`, String(count), String(ids.filter((other) => other === id).length)),
  );

const compareValues = (what: string, expected: JsonObject | undefined, actual: JsonObject): Difference[] =>
  Object.entries(expected ?? {})
    .filter(([name, value]) => !isSame(value, own(actual, name)))
    .map(([name, value]) => ({ what: `${what}.${name}`, expected: show(value), actual: show(own(actual, name)) }));

export const elementsOf = (history: HistoryEntry[], ...types: string[]): string[] =>
  history.flatMap(({ type, elementId }) => (types.includes(type) && elementId !== undefined ? [elementId] : []));

function compareSeen(sees: Expectation['sees'], work: OpenWork[]): Difference[] {
  if (!sees) return [];
  const candidates = work.filter(({ elementId }) => elementId === sees.element);
  const matching = candidates.filter(({ variables }) => includes(variables, sees.where));
  const chosen = matching.find(({ onOffer }) => onOffer) ?? matching[0];
  if (chosen) return compareValues(`sees.${sees.element}`, sees.variables, chosen.variables);
  const expected = `an open job or task of "${sees.element}"${sees.where ? ` where ${show(sees.where)}` : ''}`;
  return [{ what: 'sees', expected, actual: candidates.length === 0 ? 'none' : `${candidates.length} other` }];
}

/** The ids whose misspelling would go unnoticed, since what does not exist has happened zero times. */
export const countedIds = ({
  completed,
  terminated,
  instances,
}: Expectation): { elements: string[]; processes: string[] } => ({
  elements: Object.keys({ ...completed, ...terminated }),
  processes: Object.keys(instances ?? {}),
});

export const checkInstances = ({ instances }: Expectation, all: InstanceSummary[]): Difference[] =>
  compareCounts(
    'instances',
    instances,
    all.map(({ workflowType }) => workflowType),
  );

/** Every way in which an instance differs from what is expected of it. */
export function checkInstance(expected: Expectation, actual: Observed): Difference[] {
  const { status, order, absent = [] } = expected;
  const completions = elementsOf(actual.history, 'ElementCompleted');
  const firstCompletions = [...new Set(completions)].filter((id) => order?.includes(id));
  const parked = actual.incidents.map(({ elementId }) => elementId);
  return [
    ...(status ? compare('status', status, actual.status) : []),
    ...compareIds('active', expected.active, actual.active),
    ...compareCounts('completed', expected.completed, completions),
    ...compareCounts('terminated', expected.terminated, elementsOf(actual.history, 'ElementTerminated')),
    ...(order ? compare('order', showIds(order), showIds(firstCompletions)) : []),
    ...compareValues('variables', expected.variables, actual.variables),
    ...absent.flatMap((name) => compare(`variables.${name}`, 'absent', show(own(actual.variables, name)))),
    ...compareSeen(expected.sees, actual.work),
    ...compareIds('incidents', expected.incidents, parked),
  ];
}
