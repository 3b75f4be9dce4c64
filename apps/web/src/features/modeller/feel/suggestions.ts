import { builtInSignatures, type Json, type Piece, type Signature } from '@millrace/feel';
import { membersOf, valuesAt } from '../variables/analysis/examples.ts';
import { plainFeel, spell } from './language.ts';

export interface Suggestion {
  kind: 'variable' | 'function' | 'keyword';
  name: string;
  /** What is written for it. A function's ends in `()`. */
  text: string;
  /** A value with the variable's type and parts. */
  shape?: Json;
  parameters?: string;
}

/** The variables in scope, each with a value that has all its known parts. */
export type Shapes = ReadonlyMap<string, Json>;

const KEYWORDS = ['true', 'false', 'null', 'if', 'for', 'some', 'every'];
const OPENERS = ['for', 'some', 'every', ','];

const is = (piece: Piece | undefined, ...texts: string[]): boolean =>
  piece !== undefined && (piece.kind === 'symbol' || piece.kind === 'keyword') && texts.includes(piece.text);

const endsValue = (piece: Piece | undefined): boolean => piece?.kind === 'name' || is(piece, ']', ')');

/** Where the bracket that closes at `index` was opened. */
function openerOf(pieces: Piece[], index: number): number {
  for (let at = index, depth = 0; at >= 0; at--) {
    depth += Number(is(pieces[at], ']', ')', '}')) - Number(is(pieces[at], '[', '(', '{'));
    if (depth === 0) return at;
  }
  return -1;
}

/** What the path that ends at `index` may be, as in `order.lines[1]`. */
function valuesEndingAt(pieces: Piece[], index: number, shapes: Shapes): Json[] {
  const piece = pieces[index];
  if (is(piece, ']')) return valuesEndingAt(pieces, openerOf(pieces, index) - 1, shapes);
  if (piece?.kind !== 'name') return [];
  if (!is(pieces[index - 1], '.')) return [shapes.get(piece.text) ?? null];
  return valuesEndingAt(pieces, index - 2, shapes).flatMap((value) => valuesAt(value, [piece.text]));
}

/** Where the path that starts at `index` ends. */
function endOfPath(pieces: Piece[], index: number): number {
  let end = index;
  while (is(pieces[end + 1], '.')) end += 2;
  return end;
}

/** The names at the end of `pieces`: those given, behind those that the loops, contexts and filters still open bind. */
function shapesAfter(pieces: Piece[], given: Shapes): Shapes {
  const outer: { shapes: Shapes; holdsParameters: boolean; key?: string }[] = [];
  let shapes = given;
  const bind = (entries: [string, Json][]): void => {
    shapes = new Map([...entries, ...[...shapes].filter(([name]) => !entries.some(([bound]) => bound === name))]);
  };
  const itemsAt = (index: number): Json[] =>
    valuesEndingAt(pieces, index, shapes).flatMap((value) => valuesAt(value, [null]));
  for (const [index, piece] of pieces.entries()) {
    const [before, after, open] = [pieces[index - 1], pieces[index + 1], outer.at(-1)];
    if (is(piece, '(', '[', '{')) outer.push({ shapes, holdsParameters: is(before, 'function') });
    if (is(piece, ')', ']', '}') && !outer.pop()?.holdsParameters) shapes = open?.shapes ?? given;
    if (is(piece, '[') && endsValue(before)) {
      const items = itemsAt(index - 1);
      bind([...Object.entries(membersOf(items)), ['item', items[0] ?? null]]);
    }
    if (is(piece, ',') && open?.key !== undefined) bind([[open.key, null]]);
    if (piece.kind !== 'name') continue;
    if (open?.holdsParameters && is(before, '(', ',')) bind([[piece.text, null]]);
    else if (open && is(before, '{', ',') && is(after, ':')) open.key = piece.text;
    else if (is(before, ...OPENERS) && is(after, 'in'))
      bind([[piece.text, itemsAt(endOfPath(pieces, index + 2))[0] ?? null]]);
  }
  return shapes;
}

const variablesIn = (entries: Iterable<[string, Json]>): Suggestion[] =>
  [...entries].map(([name, shape]) => ({ kind: 'variable', name, text: spell(name), shape }));

const byName = (one: Suggestion, other: Suggestion): number => one.name.localeCompare(other.name);

const listOf = ({ parameters }: Signature): string =>
  `(${parameters.map(({ name, optional, gathers }) => name + (gathers ? '…' : optional ? '?' : '')).join(', ')})`;

let builtIn: Suggestion[] | undefined;

function functionsAndKeywords(): Suggestion[] {
  builtIn ??= [
    ...[...builtInSignatures()]
      .toSorted(([one], [other]) => one.localeCompare(other))
      .map(([name, signatures]): Suggestion => {
        const parameters = [...new Set(signatures.map(listOf))].slice(0, 2).join(' ');
        return { kind: 'function', name, text: `${name}()`, parameters };
      }),
    ...KEYWORDS.map((name): Suggestion => ({ kind: 'keyword', name, text: name })),
  ];
  return builtIn;
}

/** Where `typed` is in a name: at its start, or at the start of one of its words. */
export function matchIn(name: string, typed: string): number | undefined {
  const starts = [0, ...[...name.matchAll(/(?<=[\s_-])\S|(?<=\p{Ll})\p{Lu}/gu)].map(({ index }) => index)];
  return starts.find((start) => name.slice(start).toLowerCase().startsWith(typed.toLowerCase()));
}

export interface Suggestions {
  /** Where the text that a suggestion replaces begins. */
  from: number;
  typed: string;
  all: Suggestion[];
}

/** What may come at the end of `before`. Unless asked for, only once a name or a dot has been typed. */
export function suggest(before: string, shapes: Shapes, isAsked = false): Suggestions | undefined {
  // What would one more character be part of?
  const next = plainFeel.pieces(`${before}_`).at(-1)?.kind;
  if (next === 'comment' || next === 'string') return undefined;
  const all = plainFeel.pieces(before);
  const last = all.at(-1);
  const word = last?.to === before.length && ['name', 'keyword', 'literal'].includes(last.kind) ? last : undefined;
  const pieces = all.filter((piece) => piece !== word && piece.kind !== 'comment');
  const isMember = is(pieces.at(-1), '.');
  if (!word && !isMember && !isAsked) return undefined;
  // After a value, a word is an operator or a keyword.
  const previous = pieces.at(-1);
  const startsBody = is(previous, ')') && is(pieces[openerOf(pieces, pieces.length - 1) - 1], 'function');
  if ((endsValue(previous) && !startsBody) || ['number', 'string', 'literal'].includes(previous?.kind ?? ''))
    return undefined;

  const inScope = shapesAfter(pieces, shapes);
  const candidates = isMember
    ? variablesIn(Object.entries(membersOf(valuesEndingAt(pieces, pieces.length - 2, inScope)))).sort(byName)
    : [...variablesIn(inScope), ...functionsAndKeywords()];
  const typed = word?.text ?? '';
  const rankOf = ({ name, kind }: Suggestion): number =>
    name === typed && kind !== 'function' ? -1 : Number(kind !== 'variable') * 2 + Number(matchIn(name, typed) !== 0);
  const matching = candidates
    .filter(({ name }) => matchIn(name, typed) !== undefined)
    .sort((one, other) => rankOf(one) - rankOf(other));
  const from = word?.from ?? before.length;
  // A name that is typed out needs no list, which would only cover its result.
  const isDone = matching[0]?.text === before.slice(from) && !matching.slice(1).some(({ kind }) => kind === 'variable');
  return matching.length === 0 || (isDone && !isAsked) ? undefined : { from, typed, all: matching };
}
