import { parseXml, type XmlElement } from '@millrace/xml';
import { t } from '../messages.ts';

/** Where an element of a DMN file is to be found. */
export interface DecisionPlace {
  /** The decision, or whatever else stands on the diagram. */
  ownerId: string;
  name: string;
  /** Rule and column, counted from 1, with outputs after inputs. */
  rule?: number;
  column?: number;
}

export function rootOf(content: string): XmlElement | undefined {
  try {
    return parseXml(content);
  } catch {
    // The editor says why.
    return undefined;
  }
}

const nameOf = (element: XmlElement | undefined): string =>
  element?.attribute('label') ||
  element?.attribute('name') ||
  element?.child('inputExpression')?.child('text')?.text.trim() ||
  '';

/** By the ids of the file's elements. */
export function placesIn(root: XmlElement | undefined): Map<string | undefined, DecisionPlace> {
  const places = new Map<string | undefined, DecisionPlace>();
  const put = (element: XmlElement, place: DecisionPlace): void => {
    for (const each of [element, ...element.descendants()]) places.set(each.attribute('id'), place);
  };
  for (const owner of root?.children ?? []) {
    const ownerId = owner.attribute('id');
    if (!ownerId) continue;
    put(owner, { ownerId, name: owner.attribute('name') ?? ownerId });
    const table = owner.child('decisionTable');
    if (!table) continue;
    const columns = [...table.childrenNamed('input'), ...table.childrenNamed('output')];
    for (const [index, column] of columns.entries()) put(column, { ownerId, name: nameOf(column), column: index + 1 });
    for (const [row, element] of table.childrenNamed('rule').entries()) {
      const rule = row + 1;
      put(element, { ownerId, name: t('rule', { number: rule }), rule });
      for (const [index, cell] of [
        ...element.childrenNamed('inputEntry'),
        ...element.childrenNamed('outputEntry'),
      ].entries())
        put(cell, {
          ownerId,
          name: t('cell', { number: rule, column: nameOf(columns[index]) || index + 1 }),
          rule,
          column: index + 1,
        });
    }
  }
  places.delete(undefined);
  return places;
}
