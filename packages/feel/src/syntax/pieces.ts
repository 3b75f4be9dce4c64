import { maskNames } from './names.ts';
import { FeelSyntaxError } from './syntax-error.ts';
import { tokenize } from './tokens.ts';
import type { KnownNames } from './vocabulary.ts';

export interface Piece {
  kind: 'name' | 'keyword' | 'literal' | 'number' | 'string' | 'symbol' | 'comment';
  /** As written; but a name is without its backticks, and has single spaces. */
  text: string;
  from: number;
  to: number;
}

const LITERALS = new Set(['true', 'false', 'null']);
/** What has no end yet, by how it starts. */
const UNCLOSED: Record<string, Piece['kind']> = { '"': 'string', '`': 'name', '/': 'comment' };
/** Each costs another pass over the source. */
const MAX_FAULTS = 20;

/** Splits source as the parser would, with a name of several words as one piece. It gets past what is not FEEL. */
export function piecesOf(source: string, known: KnownNames, faults = 0): Piece[] {
  try {
    return withComments(source, validPieces(source, known));
  } catch (error) {
    if (!(error instanceof FeelSyntaxError)) throw error;
    if (faults === MAX_FAULTS) return [];
    const [before, rest] = [source.slice(0, error.position), source.slice(error.position)];
    const kind = UNCLOSED[rest.charAt(0)];
    if (!kind) return piecesOf(`${before}= ${rest.slice(2)}`, known, faults + 1);
    const last = { kind, text: kind === 'name' ? rest.slice(1) : rest, from: before.length, to: source.length };
    return [...piecesOf(before, known, faults + 1), last];
  }
}

function validPieces(source: string, known: KnownNames): Piece[] {
  const { texts, nameEnds } = maskNames(source, known);
  const pieces: Piece[] = [];
  for (const { kind, text, from, to } of tokenize(source)) {
    if (from < (pieces.at(-1)?.to ?? 0)) continue;
    const end = nameEnds.get(from);
    if (end !== undefined) pieces.push({ kind: 'name', text: texts.get(from) ?? text, from, to: end });
    else if (kind !== 'word' && kind !== 'backtick') pieces.push({ kind, text, from, to });
    else pieces.push({ kind: LITERALS.has(text) ? 'literal' : 'keyword', text, from, to });
  }
  return pieces;
}

function withComments(source: string, pieces: Piece[]): Piece[] {
  const commentIn = (start: number, end: number): Piece[] => {
    const gap = source.slice(start, end);
    const [from, to] = [start + gap.indexOf('/'), start + gap.trimEnd().length];
    return from < start ? [] : [{ kind: 'comment', text: source.slice(from, to), from, to }];
  };
  return [
    ...pieces.flatMap((piece, index) => [...commentIn(pieces[index - 1]?.to ?? 0, piece.from), piece]),
    ...commentIn(pieces.at(-1)?.to ?? 0, source.length),
  ];
}
