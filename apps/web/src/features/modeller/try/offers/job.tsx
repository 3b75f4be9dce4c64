import { Autocomplete, Checkbox, Group, Radio, SegmentedControl, Stack, TextInput } from '@mantine/core';
import type { JsonObject } from '@millrace/feel';
import { useMemo, useState, type ReactNode } from 'react';
import { Value } from '../../../../shared/forms/index.ts';
import { useKnowledge } from '../../variables/use-knowledge.ts';
import { t } from '../messages.ts';
import { useMover, useTyped } from '../run-context.ts';
import type { OfferOf } from '../snapshot.ts';
import { suggestedResult } from '../suggestions.ts';
import classes from '../try.module.css';
import { MoveForm, VariablesField } from './card.tsx';

type Props = { job: OfferOf<'job'> };

const EFFECTS = ['applied', 'absent', 'partial', 'unknown'];

function Success({ job }: Props): ReactNode {
  const { move, refusal } = useMover();
  const knowledge = useKnowledge();
  const suggested = useMemo(() => suggestedResult(knowledge, job, job.sees), [knowledge, job]);
  const [result, setResult] = useTyped(`${job.key} ${job.elementId}`, suggested);
  const [effect, setEffect] = useState('applied');
  const variables: JsonObject = job.isStatus ? { effect, result } : result;
  return (
    <MoveForm
      action={t('completeJob')}
      refusal={refusal}
      submit={() => move({ kind: 'complete', ...job.choice, variables })}
    >
      {job.isStatus && (
        <Radio.Group label={t('finding')} value={effect} onChange={setEffect}>
          <Group gap="sm" mt={4}>
            {EFFECTS.map((each) => (
              <Radio key={each} size="xs" value={each} label={t('effect', { effect: each })} />
            ))}
          </Group>
        </Radio.Group>
      )}
      <VariablesField label={t('result')} value={result} onChange={setResult} />
    </MoveForm>
  );
}

function Failure({ job }: Props): ReactNode {
  const { move, refusal } = useMover();
  const [message, setMessage] = useState(t('usualFailure'));
  const [mayRetry, setMayRetry] = useState(false);
  const retryable = (job.canRetry && mayRetry) || undefined;
  return (
    <MoveForm
      action={t('failJob')}
      refusal={refusal}
      submit={() => move({ kind: 'fail', ...job.choice, message, retryable })}
    >
      <TextInput
        size="xs"
        required
        label={t('failure')}
        value={message}
        onChange={(event) => setMessage(event.target.value)}
      />
      {job.canRetry && (
        <Checkbox
          size="xs"
          label={t('mayRetry')}
          checked={mayRetry}
          onChange={(event) => setMayRetry(event.target.checked)}
        />
      )}
    </MoveForm>
  );
}

function Throw({ job }: Props): ReactNode {
  const { move, refusal } = useMover();
  const codes = job.errors.flatMap((error) => error.code ?? []);
  const [code, setCode] = useState(codes[0] ?? 'Failed');
  const [variables, setVariables] = useTyped(`${job.key} ${job.elementId} error`, {});
  const catcher = job.errors.find((error) => error.code === code) ?? job.errors.find((error) => !error.code);
  return (
    <MoveForm
      action={t('throwError')}
      refusal={refusal}
      submit={() => move({ kind: 'throw', ...job.choice, code, variables })}
    >
      <Autocomplete
        size="xs"
        required
        label={t('errorCode')}
        description={catcher ? t('caughtBy', { name: catcher.name }) : t('uncaught')}
        inputWrapperOrder={['label', 'input', 'description']}
        value={code}
        onChange={setCode}
        data={codes}
        filter={({ options }) => options}
      />
      <VariablesField label={t('payload')} value={variables} onChange={setVariables} />
    </MoveForm>
  );
}

/** The analyst stands in for the worker. */
export function JobForm({ job }: Props): ReactNode {
  const [outcome, setOutcome] = useState('succeeds');
  const outcomes = job.isStatus ? (['succeeds', 'fails'] as const) : (['succeeds', 'fails', 'throws'] as const);
  return (
    <Stack gap="sm">
      {Object.keys(job.sees).length > 0 && (
        <details className={classes.details}>
          <summary>{t('jobSees')}</summary>
          <Value value={job.sees} />
        </details>
      )}
      <SegmentedControl
        size="xs"
        fullWidth
        aria-label={t('outcome')}
        value={outcome}
        onChange={setOutcome}
        data={outcomes.map((value) => ({ value, label: t(value) }))}
      />
      {outcome === 'succeeds' && <Success job={job} />}
      {outcome === 'fails' && <Failure job={job} />}
      {outcome === 'throws' && <Throw job={job} />}
    </Stack>
  );
}
