import { Checkbox, Radio, Stack, Text } from '@mantine/core';
import type { Choice } from '@millrace/engine';
import { useState, type ReactNode } from 'react';
import { changedVariables } from '../../../../shared/forms/index.ts';
import { t } from '../messages.ts';
import { useMover, useShownRun } from '../run-context.ts';
import type { OfferOf } from '../snapshot.ts';
import { quotedList, withNames } from '../words.ts';
import { MoveForm, VariablesField } from './card.tsx';

function labelOf({ action, name, code }: Choice): string {
  if (action === 'throw') return t('resolveThrow', { name: name ?? code });
  return t(action === 'retry' ? 'resolveRetry' : 'resolveComplete');
}

export function IncidentForm({ incident }: { incident: OfferOf<'incident'> }): ReactNode {
  const { names } = useShownRun().snapshot;
  const { move, refusal } = useMover();
  const [index, setIndex] = useState(0);
  const [corrected, setCorrected] = useState(incident.sees);
  const [isCorrecting, setCorrecting] = useState(false);
  const [result, setResult] = useState({});
  const [isAbsent, setAbsent] = useState(false);
  const { action = 'retry', code, needsFinding } = incident.choices[index] ?? {};
  const asksAboutEffect = incident.isAboutEffect && action !== 'complete';

  function submit(): void {
    const corrections = isCorrecting ? changedVariables(incident.sees, corrected) : {};
    const variables = { retry: corrections, complete: result, throw: {} }[action];
    const effect = asksAboutEffect && isAbsent ? 'absent' : undefined;
    move({ kind: 'resolve', element: incident.elementId, nth: incident.nth, action, code, variables, effect });
  }

  return (
    <MoveForm action={t('resolve')} refusal={refusal} submit={submit}>
      <Text size="sm">{withNames(incident.message, names)}</Text>
      <Radio.Group
        label={t('resolution')}
        size="xs"
        value={String(index)}
        onChange={(value) => setIndex(Number(value))}
      >
        <Stack gap={10} mt={4}>
          {incident.choices.map((choice, at) => (
            <Radio
              key={at}
              size="xs"
              value={String(at)}
              label={labelOf(choice)}
              description={
                choice.action !== 'retry' &&
                choice.next.length > 0 &&
                t('leadsTo', { steps: quotedList(choice.next, 'or') })
              }
            />
          ))}
        </Stack>
      </Radio.Group>
      {asksAboutEffect && (
        <Checkbox
          size="xs"
          label={t('noEffect')}
          required={needsFinding}
          checked={isAbsent}
          onChange={(event) => setAbsent(event.target.checked)}
        />
      )}
      {action === 'retry' && (
        <Checkbox
          size="xs"
          label={t('correct')}
          checked={isCorrecting}
          onChange={(event) => setCorrecting(event.target.checked)}
        />
      )}
      {action === 'retry' && isCorrecting && (
        <VariablesField label={t('variables')} value={corrected} onChange={setCorrected} />
      )}
      {action === 'complete' && <VariablesField label={t('result')} value={result} onChange={setResult} />}
    </MoveForm>
  );
}
