import { Anchor, Divider, Group, NativeSelect, Stack, Text } from '@mantine/core';
import type { DecisionEvaluation, EvaluatedDecision } from '@millrace/dmn';
import type { ReactNode } from 'react';
import { Value } from '../../../../shared/forms/index.ts';
import { formatList, formatNumber } from '../../../../shared/i18n/format.ts';
import { Refusal } from '../../../../shared/ui/refusal.tsx';
import classes from '../../editing/editing.module.css';
import { t } from '../messages.ts';
import { InputField } from './input-field.tsx';
import { valueAt, withValue } from './sample.ts';
import type { Trial } from './use-trial.ts';

function Matches({ entry: { matchedRules } }: { entry: EvaluatedDecision }): ReactNode {
  const rules = formatList(matchedRules.map(({ number }) => formatNumber(number)));
  return <Text fw={500}>{t('matched', { count: matchedRules.length, rules })}</Text>;
}

function Outcome({ trial, evaluation }: { trial: Trial; evaluation: DecisionEvaluation }): ReactNode {
  const own = evaluation.trace.findLast(({ decisionId }) => decisionId === trial.decision?.id);
  const others = evaluation.trace.filter((entry) => entry !== own).slice(0, 20);
  // A table that failed before it came to its rules has not found that none matches.
  const hasMatches = own && trial.hasTable(own.decisionId) && (evaluation.ok || own.matchedRules.length > 0);
  return (
    <Stack gap={8}>
      {hasMatches && <Matches entry={own} />}
      {evaluation.ok ? <Value value={evaluation.result} /> : <Refusal reason={evaluation.message} />}
      {[...new Set(evaluation.warnings)].map((warning) => (
        <Text key={warning} c="var(--app-warning)">
          {warning}
        </Text>
      ))}
      {others.map((entry, index) => (
        <Stack key={index} gap={4}>
          <Divider />
          <h3>{entry.name}</h3>
          {trial.hasTable(entry.decisionId) && <Matches entry={entry} />}
          <Value value={entry.result} />
        </Stack>
      ))}
    </Stack>
  );
}

export function TrialPanel({ trial }: { trial: Trial }): ReactNode {
  const { decisions, decision, inputs, sample, setSample, evaluation } = trial;
  return (
    <section className={classes.panel} aria-label={t('tryIt')} tabIndex={0}>
      <Group justify="space-between">
        <h2>{t('tryIt')}</h2>
        {Object.keys(sample).length > 0 && (
          <Anchor component="button" size="xs" onClick={() => setSample({})}>
            {t('clear')}
          </Anchor>
        )}
      </Group>
      {decisions.length > 1 && (
        <NativeSelect
          size="xs"
          label={t('decision')}
          data={[...new Map(decisions.map(({ id, name }) => [id, { value: id, label: name }])).values()]}
          value={decision?.id}
          onChange={({ currentTarget }) => trial.choose(currentTarget.value)}
        />
      )}
      {inputs.length === 0 && <Text c="dimmed">{t(decision ? 'noInputs' : 'noDecision')}</Text>}
      {inputs.map((input) => (
        <InputField
          key={`${input.path.join('.')} ${input.type}`}
          input={input}
          value={valueAt(sample, input.path)}
          onChange={(value) => setSample(withValue(sample, input.path, value))}
        />
      ))}
      {decision && (
        <>
          <Divider />
          <h2>{t('result')}</h2>
          <output aria-label={t('result')}>
            {evaluation ? <Outcome trial={trial} evaluation={evaluation} /> : <Text c="dimmed">{t('waiting')}</Text>}
          </output>
        </>
      )}
    </section>
  );
}
