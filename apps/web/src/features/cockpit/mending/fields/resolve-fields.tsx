import { Group, NativeSelect, Radio, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import classes from '../mending.module.css';
import { t } from '../messages.ts';
import { ElementInput } from './element-inputs.tsx';
import { placeName, type FieldProps } from './props.ts';
import { VariablesField } from './variables-field.tsx';

const WAYS = ['retry', 'complete', 'throw'] as const;
const FINDINGS = ['absent', 'unknown'] as const;

function IncidentChoice({ action, known, onChange }: FieldProps<'resolve'>): ReactNode {
  const incidents = known.moment?.waits.filter((wait) => wait.kind === 'incident');
  if (!incidents) {
    const choose = (elementId?: string): void => onChange({ ...action, elementId });
    return (
      <ElementInput
        label={t('incidentsAt')}
        blank={t('anywhere')}
        known={known}
        value={action.elementId}
        onChange={choose}
      />
    );
  }
  const shown = incidents.length === 1 ? incidents[0] : incidents.find(({ key }) => key === action.key);
  return (
    <>
      {incidents.length > 1 && (
        <NativeSelect
          label={t('incident')}
          data={[
            {
              value: '',
              label: t('allIncidents', { count: known.moment?.path.reduce((sum, { parked }) => sum + parked, 0) }),
            },
            ...incidents.map((incident) => ({ value: incident.key, label: placeName(known, incident) })),
          ]}
          value={action.key ?? ''}
          onChange={({ currentTarget }) =>
            onChange({ ...action, elementId: undefined, key: currentTarget.value || undefined })
          }
        />
      )}
      {shown && <p className={classes.quote}>{shown.message}</p>}
    </>
  );
}

export function ResolveFields(props: FieldProps<'resolve'>): ReactNode {
  const { action, known, onChange, onValidChange } = props;
  const chooseWay = (chosen: string): void => {
    const way = WAYS.find((one) => one === chosen) ?? 'retry';
    onChange({ ...action, action: way, code: undefined, ...(way === 'complete' && { effect: undefined }) });
  };
  return (
    <>
      <IncidentChoice {...props} />
      <Radio.Group label={t('how')} value={action.action} onChange={chooseWay}>
        <Group mt={6}>
          {WAYS.map((way) => (
            <Radio key={way} value={way} label={t(`how.${way}`)} />
          ))}
        </Group>
      </Radio.Group>
      {action.action === 'throw' && (
        <TextInput
          label={t('code')}
          required
          value={action.code ?? ''}
          onChange={({ currentTarget }) => onChange({ ...action, code: currentTarget.value })}
        />
      )}
      {action.action !== 'complete' && known.moment?.effectCount !== 0 && (
        <NativeSelect
          label={t('finding')}
          data={(['none', ...FINDINGS] as const).map((value) => ({ value, label: t(`finding.${value}`) }))}
          value={action.effect ?? 'none'}
          onChange={({ currentTarget }) =>
            onChange({ ...action, effect: FINDINGS.find((one) => one === currentTarget.value) })
          }
        />
      )}
      <VariablesField
        label={t(action.action === 'complete' ? 'results' : 'corrections')}
        value={action.variables}
        onChange={(variables) => onChange({ ...action, variables })}
        onValidChange={onValidChange}
      />
    </>
  );
}
