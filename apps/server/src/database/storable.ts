/** Longer than any name that can be asked for, and short enough for an index. */
const MAX_NAME_LENGTH = 256;

/** An expression can give text that PostgreSQL refuses, and one such row would fail its whole batch. */
export const storable = (text: string, maxLength = MAX_NAME_LENGTH): string =>
  text.slice(0, maxLength).replaceAll(/[\0\p{Surrogate}]/gu, '\uFFFD');
