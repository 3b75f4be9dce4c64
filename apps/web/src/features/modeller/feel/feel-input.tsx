import { Input } from '@mantine/core';
import { useDebouncedValue, useFocusWithin } from '@mantine/hooks';
import { CircleAlert } from 'lucide-react';
import { type ReactNode, useId, useMemo, useState } from 'react';
import { formatList } from '../../../shared/i18n/format.ts';
import { Scope } from '../variables/analysis/scope.ts';
import { useKnowledge, useStep } from '../variables/use-knowledge.ts';
import { CodeBox } from './code-box.tsx';
import { completing } from './completion.ts';
import classes from './feel.module.css';
import { ruleFor, scopeOf, shapesAt } from './in-scope.ts';
import { t } from './messages.ts';
import { type Outcome, outcomeOf } from './outcome.ts';
import { SampleButton } from './sample-dialog.tsx';
import { writeValue } from './write-value.ts';

/** Most expressions are not FEEL halfway through being typed. */
const PAUSE_MS = 250;

export interface FeelInputProps {
  /** Without the leading `=`. */
  value: string;
  /** Called on each keystroke. */
  onChange: (value: string) => void;
  /** The element whose variables it sees. */
  elementId?: string;
  /** Which setting it is, such as `input.source`: an input mapping sees less than an output mapping. */
  field?: string;
  label?: string;
  'aria-label'?: string;
  'aria-labelledby'?: string;
  'aria-describedby'?: string;
  id?: string;
  /** A message, or true if the message is shown elsewhere. */
  error?: ReactNode;
  placeholder?: string;
  autoFocus?: boolean;
}

function Verdict({ outcome, isCondition }: { outcome: Outcome; isCondition?: boolean }): ReactNode {
  if (outcome.kind === 'empty') return null;
  if (outcome.kind === 'fault') {
    return (
      <span className={classes.fault}>
        <CircleAlert size={13} aria-hidden /> {outcome.message}
      </span>
    );
  }
  const missing = outcome.missing.length > 0 && t('missing', { names: formatList(outcome.missing) });
  if (outcome.kind === 'failure')
    return missing || <span className={classes.warning}>{t('fails', { message: outcome.message })}</span>;
  const { value } = outcome;
  const warning = outcome.warning ?? (isCondition && typeof value !== 'boolean' && t('notACondition'));
  return (
    <>
      {t('gives')} <code>{writeValue(value)}</code> {missing || <span className={classes.warning}>{warning}</span>}
    </>
  );
}

/** A field for a FEEL expression in the open diagram. It completes names, and shows what the expression gives. */
export function FeelInput(props: FeelInputProps): ReactNode {
  const { value, onChange, field, label, error, placeholder, autoFocus } = props;
  const [ownId, knowledge, { ref, focused }] = [useId(), useKnowledge(true), useFocusWithin()];
  const step = useStep(knowledge, props.elementId);

  // The file follows the typing a moment later, so the row is remembered from when the two last agreed.
  const [row, setRow] = useState(-1);
  const matching = step?.inputs.findIndex(({ source }) => source === value.trim()) ?? -1;
  if (matching >= 0 && matching !== row && step?.inputs[row]?.source !== value.trim()) setRow(matching);
  const scope = useMemo(() => (step ? scopeOf(step, field, row) : new Scope('')), [step, field, row]);

  const [source] = useDebouncedValue(value, PAUSE_MS);
  const outcome = useMemo(() => outcomeOf(source, knowledge.environmentIn(scope)), [source, knowledge, scope]);
  const isFault = outcome.kind === 'fault';
  const usesSample = outcome.kind === 'failure' || (outcome.kind === 'value' && !outcome.isConstant);
  const attributes = {
    id: props.id ?? ownId,
    'aria-label': props['aria-label'] ?? label,
    'aria-labelledby': props['aria-labelledby'],
    'aria-describedby': [`${ownId}-outcome`, props['aria-describedby']].join(' ').trim(),
    'aria-invalid': error || isFault ? 'true' : undefined,
  };
  return (
    <Input.Wrapper ref={ref} size="xs" label={label} labelElement="div" error={error}>
      <CodeBox
        {...{ value, onChange, attributes, placeholder, autoFocus }}
        complete={completing(() => (step ? shapesAt(knowledge, step, scope, field) : new Map()))}
        faultAt={isFault && source === value ? outcome.position : undefined}
      />
      <div className={classes.outcome} data-empty={value.trim() === '' || undefined}>
        <div id={`${ownId}-outcome`} aria-live={focused ? 'polite' : 'off'}>
          <Verdict outcome={outcome} isCondition={ruleFor(field)?.isCondition} />
        </div>
        {step && usesSample && <SampleButton processId={step.processId} variant="subtle" size="compact-xs" />}
      </div>
    </Input.Wrapper>
  );
}
