import { ActionIcon, Tooltip } from '@mantine/core';
import { SquareFunction } from 'lucide-react';
import { useEffect, useId, useRef, useState, type ReactNode } from 'react';
import { FeelInput } from '../feel/feel-input.tsx';
import { FieldControl } from './field-control.tsx';
import { focusIn } from './focus.ts';
import { isFormula, sourceOf, toFormula, toText } from './formulas.ts';
import { helpOf, labelOf } from './labels.ts';
import { t } from './messages.ts';
import { usePanel } from './panel-context.ts';
import { Fault, ProblemNotes } from './problem-notes.tsx';
import classes from './properties.module.css';
import type { Field } from './settings/items.ts';
import { previewOf } from './time/previews.ts';
import { useHeldBack } from './use-held-back.ts';

interface Typed {
  text: string;
  /** What the diagram made of it, once that is known. */
  stored?: string;
}

/** What was typed, for as long as the diagram holds what came of it. It may be a refused id, or a lone `=`. */
function useTyped(value: string): [string | undefined, (text: string) => void] {
  const [typed, setTyped] = useState<Typed>();
  if (typed && typed.stored !== value) setTyped(typed.stored === undefined ? { ...typed, stored: value } : undefined);
  return [typed?.text, (text) => setTyped({ text })];
}

function Preview({ field }: { field: Field }): ReactNode {
  const [now] = useState(Date.now);
  const lines = previewOf(field, now);
  return lines.length > 0 && <p className={classes.preview}>{lines.join('\n')}</p>;
}

/** `elementId` is the element whose variables a formula sees. */
export function FieldView({ field, elementId }: { field: Field; elementId?: string }): ReactNode {
  const { shown, edits, problems, wanted } = usePanel();
  const { key, control, orFormula } = field;
  const id = useId();
  const box = useRef<HTMLDivElement>(null);
  const [typed, setTyped] = useTyped(field.value);
  const [held, offer, release] = useHeldBack();
  const text = held ?? typed ?? field.value;
  const startsAsFormula = field.fallback === '=';
  const hasFormula =
    control.kind === 'formula' ||
    (orFormula === true && (isFormula(text) || (startsAsFormula && (held ?? typed) === undefined && text === '')));

  // One input takes the place of another, and the focus must go with it.
  const hasFocus = useRef(false);
  useEffect(() => {
    if (hasFocus.current) focusIn(box.current);
  }, [hasFormula]);

  const leave = (): void => {
    hasFocus.current = false;
    release();
    edits.leave();
  };

  const commit = (next: string): void => {
    const isFormulaNext = control.kind === 'formula' || (orFormula === true && isFormula(next));
    setTyped(next);
    edits.type(box, shown, field, (isFormulaNext ? sourceOf(next) : next).trim() === '' ? '' : next);
  };
  const change = (next: string): void =>
    control.kind === 'buttons' ? edits.run(shown, (editor) => field.write(editor, next)) : offer(next, commit);

  const [label, help, refusal] = [labelOf(key), helpOf(key), field.refusal?.(text)];
  const own = problems.get(field) ?? [];
  const notesId = `${id}-notes`;
  const isInvalid = refusal !== undefined || own.some(({ severity }) => severity === 'error');
  return (
    <div
      ref={box}
      className={classes.field}
      data-wanted={wanted === field || undefined}
      data-flag={control.kind === 'flag' || undefined}
      onFocus={() => (hasFocus.current = true)}
      onBlur={leave}
    >
      {control.kind !== 'flag' && (
        <div className={classes.labelRow}>
          <label htmlFor={id} onClick={() => focusIn(box.current)}>
            {label}
          </label>
          {orFormula && (
            <Tooltip label={t('useFormula')}>
              <ActionIcon
                variant={hasFormula ? 'light' : 'subtle'}
                color={hasFormula ? undefined : 'gray'}
                size={24}
                aria-label={t('useFormulaFor', { label })}
                aria-pressed={hasFormula}
                onClick={() => change(hasFormula ? toText(field, text) : toFormula(field, text))}
              >
                <SquareFunction size={14} />
              </ActionIcon>
            </Tooltip>
          )}
        </div>
      )}
      {control.kind === 'formula' || hasFormula ? (
        <FeelInput
          id={id}
          aria-label={label}
          aria-describedby={notesId}
          elementId={elementId}
          field={key}
          error={isInvalid}
          value={sourceOf(text)}
          onChange={(source) => change(`=${source}`)}
        />
      ) : (
        <FieldControl
          {...{ id, label, notesId, isInvalid, control }}
          value={text}
          fallback={startsAsFormula ? undefined : field.fallback}
          onChange={change}
        />
      )}
      <div id={notesId} className={classes.notes}>
        {refusal && <Fault severity="error">{refusal}</Fault>}
        {/* The formula's own box says what is wrong with its syntax. */}
        <ProblemNotes at={key} problems={own.filter(({ code }) => code !== 'INVALID_EXPRESSION')} />
        <Preview field={field} />
        {help && <p className={classes.dimmed}>{help}</p>}
      </div>
    </div>
  );
}
