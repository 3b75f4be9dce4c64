export type FilterValue = string | number | boolean | Date | { ago: string };

export function literalOf(value: FilterValue): string {
  if (typeof value === 'string') return `'${value.replaceAll("'", "''")}'`;
  if (typeof value !== 'object') return String(value);
  return value instanceof Date ? literalOf(value.toISOString()) : `NOW() - ${literalOf(value.ago)}`;
}

/**
 * Writes a filter, with each value quoted as it needs.
 *
 *     filterOf`workflowType = ${id} AND status IN ${['canceled', 'terminated']}`
 */
export function filterOf(pieces: TemplateStringsArray, ...values: (FilterValue | FilterValue[])[]): string {
  const written = values.map((value) =>
    Array.isArray(value) ? `(${value.map(literalOf).join(', ')})` : literalOf(value),
  );
  return pieces.map((piece, index) => piece + (written[index] ?? '')).join('');
}

/** Whether it has an OR that no parentheses hold. */
function isEither(filter: string): boolean {
  let depth = 0;
  for (const [token] of filter.matchAll(/'[^']*'|"[^"]*"|[()]|\w+/g)) {
    depth += Number(token === '(') - Number(token === ')');
    if (depth === 0 && token.toUpperCase() === 'OR') return true;
  }
  return false;
}

/** The filter for what matches each of these. Blank ones are left out. */
export function allOf(...filters: (string | false | undefined)[]): string {
  const given = filters.filter((filter): filter is string => Boolean(filter && filter.trim()));
  return given.map((filter) => (given.length > 1 && isEither(filter) ? `(${filter})` : filter)).join(' AND ');
}

/** The properties of a `Link`, or the options of `navigate`, that lead to the instances that match. */
export const instancesLink = (filter: string): { to: '/cockpit/instances'; search: { filter?: string } } => ({
  to: '/cockpit/instances',
  search: { filter: filter || undefined },
});
