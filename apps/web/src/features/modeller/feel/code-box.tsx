import { autocompletion, closeCompletion, type CompletionSource } from '@codemirror/autocomplete';
import { standardKeymap } from '@codemirror/commands';
import { Annotation, Compartment, EditorState, Prec } from '@codemirror/state';
import { EditorView, keymap, placeholder as showPlaceholder, tooltips } from '@codemirror/view';
import { type ReactNode, useEffectEvent, useLayoutEffect, useRef } from 'react';
import classes from './feel.module.css';
import { highlighting, markFault } from './highlighting.ts';
import { t } from './messages.ts';

interface CodeBoxProps {
  value: string;
  onChange: (value: string) => void;
  complete: CompletionSource;
  /** Where the syntax goes wrong. */
  faultAt: number | undefined;
  /** Of the element that takes the focus. */
  attributes: Record<string, string | undefined>;
  placeholder?: string;
  autoFocus?: boolean;
}

const fromOutside = Annotation.define<true>();
const settings = new Compartment();

/** CodeMirror as a controlled input. Tab leaves it, and undo is left to whoever owns the value. */
export function CodeBox(props: CodeBoxProps): ReactNode {
  const { value, faultAt, placeholder = '' } = props;
  const holder = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const latest = useEffectEvent(() => props);

  useLayoutEffect(() => {
    const editor = new EditorView({
      parent: holder.current ?? undefined,
      doc: latest().value,
      extensions: [
        settings.of([]),
        highlighting,
        EditorView.lineWrapping,
        tooltips({ tooltipSpace: () => ({ top: 8, left: 8, right: innerWidth - 8, bottom: innerHeight - 8 }) }),
        EditorState.phrases.of({ Completions: t('suggestions') }),
        // An Escape that closes the list must not also close what is around it.
        Prec.highest(keymap.of([{ key: 'Escape', run: closeCompletion, stopPropagation: true }])),
        autocompletion({ override: [(context) => latest().complete(context)], icons: false, interactionDelay: 0 }),
        keymap.of(standardKeymap),
        EditorView.updateListener.of(({ transactions, state }) => {
          const isTyped = transactions.some((each) => each.docChanged && !each.annotation(fromOutside));
          if (isTyped) latest().onChange(state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    if (latest().autoFocus) {
      editor.dispatch({ selection: { anchor: editor.state.doc.length } });
      editor.focus();
    }
    return () => editor.destroy();
  }, []);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor) return;
    const [shown, insert] = [editor.state.doc, editor.state.toText(value)];
    // The owner may keep the value without the spaces around it, which must not vanish as they are typed.
    if (shown.eq(insert) || (editor.hasFocus && shown.toString().trim() === value.trim())) return;
    const [changes, selection] = [{ from: 0, to: shown.length, insert }, { anchor: insert.length }];
    editor.dispatch({ changes, selection, annotations: fromOutside.of(true) });
  }, [value]);

  useLayoutEffect(() => view.current?.dispatch({ effects: markFault.of(faultAt) }), [faultAt, value]);

  const attributes = JSON.stringify(props.attributes);
  useLayoutEffect(() => {
    const given = EditorView.contentAttributes.of(JSON.parse(attributes) as Record<string, string>);
    view.current?.dispatch({ effects: settings.reconfigure([given, placeholder ? showPlaceholder(placeholder) : []]) });
  }, [attributes, placeholder]);

  return <div ref={holder} className={classes.box} data-invalid={props.attributes['aria-invalid']} />;
}
