import type { Problem } from '@millrace/xml';
import { partOf } from '../diagram/model/elements.ts';
import type { ModdleElement } from '../diagram/model/types.ts';
import { fieldOf, findSetting } from './problem-fields.ts';
import { definitionsOf } from './settings/events.ts';
import { settingsIn, type Field, type List, type Section } from './settings/items.ts';

const REFERENCES = ['processRef', 'messageRef', 'signalRef', 'errorRef', 'escalationRef'];

/** The element's own problems by their setting, and under `undefined` those that no field mends. */
export type PlacedProblems = Map<Field | List | undefined, Problem[]>;

export function placeProblems(
  element: ModdleElement,
  sections: Section[],
  problems: readonly Problem[],
): PlacedProblems {
  const settings = settingsIn(sections.flatMap(({ items }) => items));
  const referred = [element, ...definitionsOf(element)].flatMap((each) => REFERENCES.map((name) => partOf(each, name)));
  const ownIds = new Set([element, ...referred].flatMap((each) => each?.id ?? []));
  // A gateway shows the conditions of its flows, whose problems have the flows' ids.
  const rows = settings.flatMap((setting) => (setting.kind === 'list' ? setting.rows : []));

  const placed: PlacedProblems = new Map();
  for (const problem of problems) {
    const isOwn = ownIds.has(problem.elementId ?? '');
    const row = isOwn ? undefined : rows.find(({ element: { id } }) => id !== undefined && id === problem.elementId);
    if (!isOwn && !row) continue;
    const setting = findSetting(row ? settingsIn(row.items) : settings, fieldOf(problem) ?? '');
    if (setting || isOwn) placed.set(setting, [...(placed.get(setting) ?? []), problem]);
  }
  return placed;
}
