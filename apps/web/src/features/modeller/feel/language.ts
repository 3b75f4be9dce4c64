import { Language, type Piece } from '@millrace/feel';

/** FEEL as diagrams and forms are read: with no names declared. */
export const plainFeel = new Language();

const isPlainName = (name: string, [piece, next]: Piece[]): boolean =>
  piece?.kind === 'name' && piece.text === name && !next && !/[?`]/.test(name);

/** A name as an expression must write it. */
export const spell = (name: string): string => (isPlainName(name, plainFeel.pieces(name)) ? name : `\`${name}\``);
