import { editsBetween } from '@millrace/feel';

/** The name that `typed` is most likely a slip for. Case does not count, and a short name allows fewer edits. */
export function nearestName(typed: string, names: Iterable<string>): string | undefined {
  let nearest: string | undefined;
  let mostEdits = Math.min(2, Math.floor(typed.length / 3));
  for (const name of names) {
    if (Math.abs(name.length - typed.length) > mostEdits) continue;
    const edits = editsBetween(typed.toLowerCase(), name.toLowerCase());
    if (edits <= mostEdits) [nearest, mostEdits] = [name, edits - 1];
  }
  return nearest;
}
