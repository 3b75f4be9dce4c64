import { Button, Input, Radio, Stack, Textarea } from '@mantine/core';
import type { ParkedDetail, ResolveRequest, Variables } from '@millrace/api';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { changedVariables, VariablesEditor } from '../../../shared/forms/variables-editor.tsx';
import { useStoredDraft } from '../../../shared/stored-draft.ts';
import { Refusal } from '../../../shared/ui/refusal.tsx';
import { toast } from '../../../shared/ui/toast.tsx';
import { api } from '../api.ts';
import { refreshItem } from '../cache.ts';
import { Differences } from '../item/differences.tsx';
import type { Onward } from '../item/layout.tsx';
import { useFinish } from '../item/use-finish.ts';
import { t } from '../messages.ts';
import { differences } from '../task/edits.ts';
import { titleOf } from '../words.ts';
import { optionsOf } from './options.ts';
import classes from './parked.module.css';

interface Entered {
  option: string | null;
  finding: string | null;
  /** Whole variables, and only those that were changed. */
  corrections: Variables;
  reason: string;
}

const BLANK: Entered = { option: null, finding: null, corrections: {}, reason: '' };

export function ResolveForm({ parked, onward }: { parked: ParkedDetail; onward: Onward }): ReactNode {
  const [entered, enter, forget] = useStoredDraft(`parked:${parked.key}`, BLANK);
  const [wasTried, setTried] = useState(false);
  const [isValid, setValid] = useState(true);
  const [wantsResult, setWantsResult] = useState(Object.keys(entered.corrections).length > 0);
  const finish = useFinish(parked.key, onward);
  const options = optionsOf(parked);
  const option = options.find(({ id }) => id === entered.option);
  const finding = option?.findings.find(({ id }) => id === entered.finding);
  const values = { ...parked.variables, ...entered.corrections };
  const changes = differences(parked.variables, values);
  const isResultFolded = option?.id === 'complete' && option.values !== undefined && !wantsResult;
  const missing = {
    values: option?.values && !isValid && t('needsValidValues'),
    correction: option?.id === 'correct' && Object.keys(entered.corrections).length === 0 && t('needsCorrection'),
    finding: option !== undefined && option.findings.length > 0 && !finding && t('needsFinding'),
    reason: entered.reason.trim() === '' && t('needsReason'),
  };

  const resolve = useMutation({
    mutationFn: (body: ResolveRequest) => api('resolveIncident', { id: parked.key, body }),
    onSuccess: (_, { action }) => {
      forget();
      toast.done(t(`resolved.${action}`, { title: titleOf(parked) }));
      finish();
    },
    onError: refreshItem,
  });
  const submit = (): void => {
    setTried(true);
    if (!option || resolve.isPending || Object.values(missing).some(Boolean)) return;
    const variables = option.values && !isResultFolded ? entered.corrections : undefined;
    resolve.mutate({ ...option.request, reason: entered.reason, effect: finding?.effect, variables });
  };

  return (
    <Stack gap="md">
      <Radio.Group
        aria-label={t('whatNow')}
        value={entered.option}
        onChange={(id) => enter({ ...entered, option: id, finding: null })}
      >
        <div className={classes.options}>
          {options.map(({ id, label, consequence }) => (
            <Radio key={id} className={classes.option} value={id} label={label} description={consequence} />
          ))}
        </div>
      </Radio.Group>
      {isResultFolded && (
        <Button variant="subtle" size="compact-sm" className={classes.button} onClick={() => setWantsResult(true)}>
          {t('enterResult')}
        </Button>
      )}
      {option?.values && !isResultFolded && (
        <Input.Wrapper
          label={option.values}
          labelElement="div"
          error={wasTried && (missing.values || missing.correction)}
        >
          <Stack gap="xs" my={4}>
            <VariablesEditor
              canAdd
              value={values}
              onValidChange={setValid}
              onChange={(edited) => enter({ ...entered, corrections: changedVariables(parked.variables, edited) })}
            />
            {changes.length > 0 && <Differences differences={changes} />}
          </Stack>
        </Input.Wrapper>
      )}
      {option && option.findings.length > 0 && (
        <Radio.Group
          label={t('findingQuestion', { step: parked.effect?.name ?? parked.name })}
          description={options.some((each) => each.id === 'complete' && each.values) && t('findingIfDone')}
          error={wasTried && missing.finding}
          value={entered.finding}
          onChange={(id) => enter({ ...entered, finding: id })}
        >
          <Stack gap={8} my={6}>
            {option.findings.map(({ id }) => (
              <Radio key={id} value={id} label={t(`finding.${id}`)} description={t(`findingHint.${id}`)} />
            ))}
          </Stack>
        </Radio.Group>
      )}
      {option && (
        <>
          <Textarea
            label={t('reason')}
            description={t(parked.code === 'SET_ASIDE' ? 'reasonHintAside' : 'reasonHint')}
            error={wasTried && missing.reason}
            autosize
            minRows={2}
            maxLength={2000}
            value={entered.reason}
            onChange={(event) => enter({ ...entered, reason: event.currentTarget.value })}
          />
          <Refusal reason={resolve.error} />
          <Button className={classes.button} loading={resolve.isPending} onClick={submit}>
            {option.label}
          </Button>
        </>
      )}
    </Stack>
  );
}
