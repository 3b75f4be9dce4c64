import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  pickedCompletion,
} from '@codemirror/autocomplete';
import type { Json } from '@millrace/feel';
import { t } from './messages.ts';
import { matchIn, type Shapes, suggest, type Suggestion } from './suggestions.ts';

function typeOf(shape: Json | undefined): string | undefined {
  if (shape === null || shape === undefined) return undefined;
  // The space keeps it apart from the name for a screen reader.
  return ` ${t('type', { type: Array.isArray(shape) ? 'list' : typeof shape })}`;
}

const completionOf = ({ kind, name, text, shape, parameters }: Suggestion): Completion => ({
  label: name,
  detail: parameters ?? typeOf(shape),
  apply(view, completion, from, to) {
    const hasBracket = kind === 'function' && view.state.sliceDoc(to, to + 1) === '(';
    const insert = hasBracket ? name : text;
    const anchor = from + insert.length - Number(kind === 'function' && !hasBracket && parameters !== '()');
    view.dispatch({
      changes: { from, to, insert },
      selection: { anchor },
      annotations: pickedCompletion.of(completion),
      userEvent: 'input.complete',
    });
  },
});

/** `shapes` is asked only once something is typed. */
export const completing =
  (shapes: () => Shapes) =>
  ({ state, pos, explicit }: CompletionContext): CompletionResult | null => {
    const found = suggest(state.sliceDoc(0, pos), shapes(), explicit);
    if (!found) return null;
    const getMatch = ({ label }: Completion): number[] => {
      const start = matchIn(label, found.typed) ?? 0;
      return found.typed === '' ? [] : [start, start + found.typed.length];
    };
    // Without it, an open list is dead for 100 ms after each key, and an Enter in that time starts a new line.
    const update: CompletionResult['update'] = (_current, _from, _to, context) => completing(shapes)(context);
    return { from: found.from, options: found.all.map(completionOf), filter: false, getMatch, update };
  };
