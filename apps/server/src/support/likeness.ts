// What these give is stored, and `verify` compares it. A change needs a migration.

/** Keeps two of them within what an index can hold. */
const MAX_CHARACTERS = 128;

/** By code points, as PostgreSQL counts. */
export const charactersOf = (text: string): string[] => Array.from(text);

const fold = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll(/[\s\p{Cf}_-]/gu, '');

const clip = (text: string): string =>
  charactersOf(text.slice(0, 2 * MAX_CHARACTERS))
    .slice(0, MAX_CHARACTERS)
    .join('');

/** The same for names that differ only in case, spaces, hyphens and underscores. */
export const looseName = (name: string): string => clip(fold(name));

/** As `looseName`, and also without the zeros that lead a number. */
export const looseKey = (key: string): string => clip(fold(key).replaceAll(/(?<!\d)0+(?=\d)/g, ''));

/** Whether at most `typos` characters were added, left out, changed, or swapped with a neighbour. */
export function isWithinTypos(one: string, other: string, typos: number): boolean {
  if (one === other) return true;
  if (typos === 0 || Math.abs(one.length - other.length) > typos) return false;
  let same = 0;
  while (one[same] === other[same]) same++;
  const restIsNear = (skipped: number, otherSkipped: number): boolean =>
    isWithinTypos(one.slice(same + skipped), other.slice(same + otherSkipped), typos - 1);
  const isSwap = one[same] === other[same + 1] && one[same + 1] === other[same];
  return restIsNear(1, 1) || restIsNear(1, 0) || restIsNear(0, 1) || (isSwap && restIsNear(2, 2));
}
