import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { Annotation, Compartment, Transaction } from '@codemirror/state';
import { Decoration, EditorView, keymap, lineNumbers } from '@codemirror/view';
import { useEffectEvent, useLayoutEffect, useRef, type ReactNode } from 'react';
import { t } from './messages.ts';
import classes from './scenarios.module.css';

interface TextEditorProps {
  value: string;
  onChange: (value: string) => void;
  faultLine: number | undefined;
  /** The cursor goes to that line, at each new object. */
  visit: { line: number } | undefined;
}

const fromOutside = Annotation.define<true>();
const marking = new Compartment();
const FAULTY = Decoration.line({ class: classes.faultLine });

/** Text with line numbers. Tab leaves it. */
export function TextEditor(props: TextEditorProps): ReactNode {
  const { value, faultLine, visit } = props;
  const holder = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const latest = useEffectEvent(() => props);

  useLayoutEffect(() => {
    const editor = new EditorView({
      parent: holder.current ?? undefined,
      doc: latest().value,
      extensions: [
        lineNumbers(),
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        marking.of([]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': t('textLabel'), tabindex: '0' }),
        EditorView.updateListener.of(({ transactions, state }) => {
          const isTyped = transactions.some((each) => each.docChanged && !each.annotation(fromOutside));
          if (isTyped) latest().onChange(state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  useLayoutEffect(() => {
    const editor = view.current;
    const insert = editor?.state.toText(value);
    if (!editor || !insert || editor.state.doc.eq(insert)) return;
    const annotations = [fromOutside.of(true), Transaction.addToHistory.of(false)];
    editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert }, annotations });
  }, [value]);

  useLayoutEffect(() => {
    const marks = EditorView.decorations.compute(['doc'], ({ doc }) =>
      Decoration.set(faultLine === undefined ? [] : FAULTY.range(doc.line(Math.min(faultLine, doc.lines)).from)),
    );
    view.current?.dispatch({ effects: marking.reconfigure(marks) });
  }, [faultLine]);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor || !visit) return;
    const { doc } = editor.state;
    editor.dispatch({ selection: { anchor: doc.line(Math.min(visit.line, doc.lines)).to }, scrollIntoView: true });
    editor.focus();
  }, [visit]);

  return <div ref={holder} className={classes.text} />;
}
