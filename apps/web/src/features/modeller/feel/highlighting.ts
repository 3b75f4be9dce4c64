import type { Piece } from '@millrace/feel';
import { type Extension, StateEffect, StateField } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView } from '@codemirror/view';
import { plainFeel } from './language.ts';

function classOf({ kind }: Piece, next: Piece | undefined): string {
  return kind === 'name' && next?.kind === 'symbol' && next.text === '(' ? 'function' : kind;
}

function colours(source: string): DecorationSet {
  const pieces = plainFeel.pieces(source);
  return Decoration.set(
    pieces.flatMap((piece, index) =>
      piece.kind === 'symbol'
        ? []
        : Decoration.mark({ class: `feel-${classOf(piece, pieces[index + 1])}` }).range(piece.from, piece.to),
    ),
  );
}

/** Underlines the piece at a position, or the last one if the text ends there. Nothing clears it. */
export const markFault = StateEffect.define<number | undefined>();

function underline(source: string, position: number | undefined): DecorationSet {
  if (position === undefined) return Decoration.none;
  const pieces = plainFeel.pieces(source);
  const piece = pieces.find(({ to }) => to > position) ?? pieces.at(-1);
  return Decoration.set(piece ? Decoration.mark({ class: 'feel-fault' }).range(piece.from, piece.to) : []);
}

export const highlighting: Extension = [
  EditorView.decorations.compute(['doc'], ({ doc }) => colours(doc.toString())),
  StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update(marks, { effects, changes, newDoc }) {
      const effect = effects.find((each) => each.is(markFault));
      return effect ? underline(newDoc.toString(), effect.value as number | undefined) : marks.map(changes);
    },
    provide: (field) => EditorView.decorations.from(field),
  }),
];
