/** The fewest insertions, deletions, replacements and swaps of neighbours that turn one text into the other. */
function distance(one: string, other: string): number {
  let twoAbove: number[] = [];
  let above = Array.from({ length: other.length + 1 }, (_, column) => column);
  for (let line = 1; line <= one.length; line++) {
    const row = [line];
    for (let column = 1; column <= other.length; column++) {
      const isSame = one[line - 1] === other[column - 1];
      const isSwap = one[line - 1] === other[column - 2] && one[line - 2] === other[column - 1];
      const before = [above[column], row[column - 1], above[column - 1], isSwap ? twoAbove[column - 2] : undefined];
      row.push(isSame ? (above[column - 1] ?? 0) : 1 + Math.min(...before.map((edits) => edits ?? Infinity)));
    }
    [twoAbove, above] = [above, row];
  }
  return above[other.length] ?? 0;
}

/** The name that `typed` is most likely a slip for. Case does not count, and a short name allows fewer edits. */
export function nearestName(typed: string, names: Iterable<string>): string | undefined {
  let nearest: string | undefined;
  let mostEdits = Math.min(2, Math.floor(typed.length / 3));
  for (const name of names) {
    if (Math.abs(name.length - typed.length) > mostEdits) continue;
    const edits = distance(typed.toLowerCase(), name.toLowerCase());
    if (edits <= mostEdits) [nearest, mostEdits] = [name, edits - 1];
  }
  return nearest;
}
