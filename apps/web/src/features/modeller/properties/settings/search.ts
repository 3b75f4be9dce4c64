/** What operators can find a process's instances by. */
import type { ModdleElement } from '../../diagram/model/types.ts';
import { attribute, folded, FORMULA, list, TEXT, type Item, type Section } from './items.ts';
import { at, extensions } from './place.ts';

const fieldsOf = (declared: ModdleElement): Item[] => [
  attribute(at(declared), 'searchAttribute.name', TEXT),
  attribute(at(declared), 'searchAttribute.value', FORMULA),
];

export const searchSection = (process: ModdleElement): Section =>
  folded(
    'search',
    list('searchAttribute', extensions(at(process), 'millrace:SearchAttribute'), fieldsOf, { ordered: false }),
  );
