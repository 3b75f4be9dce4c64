import type { ModdleElement } from './types.ts';

/** What a person would call it. */
export const nameOf = ({ name, id, $type }: ModdleElement): string =>
  name?.trim().replace(/\s+/g, ' ') || id || $type.replace(/^.*:/, '');

const MAX_ID_LENGTH = 48;

/** "Check the order" gives `check-the-order`. A name that has no Latin letters gives nothing. */
export function idFor(name: string, isTaken: (id: string) => boolean): string | undefined {
  const words = name
    .toLowerCase()
    .replaceAll('ß', 'ss')
    .normalize('NFKD')
    .replace(/[\p{Mark}'’]/gu, '')
    .replace(/[^a-z\d]+/g, '-');
  const stem = words
    .replace(/^[^a-z]+/, '')
    .slice(0, MAX_ID_LENGTH)
    .replace(/-$/, '');
  if (stem === '') return undefined;
  let id = stem;
  for (let count = 2; isTaken(id); count += 1) id = `${stem}-${count}`;
  return id;
}

/** `bpmn:TextAnnotation` gives "Text annotation". */
export const kindOf = ({ $type }: ModdleElement): string =>
  $type.replace(/^.*:/, '').replace(/(?<!^)[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
