/** Keeps the names that were shown in their order, and adds new ones at the end, so that no row jumps. */
export function steadyOrder(shown: readonly string[], current: readonly string[]): string[] {
  const present = new Set(current);
  return [...new Set([...shown.filter((name) => present.has(name)), ...current])];
}
