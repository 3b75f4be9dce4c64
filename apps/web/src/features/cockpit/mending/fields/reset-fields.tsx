import { Group, NumberInput, Radio } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { t } from '../messages.ts';
import { ElementInput } from './element-inputs.tsx';
import type { FieldProps } from './props.ts';
import { VariablesField } from './variables-field.tsx';

const POINTS = ['toElement', 'toEvent'] as const;

export function ResetFields({ action, known, onChange, onValidChange }: FieldProps<'reset'>): ReactNode {
  const { moment, elements } = known;
  const [point, setPoint] = useState<string>(action.toEvent === undefined ? 'toElement' : 'toEvent');
  const flows = new Set(elements?.filter(({ sourceId }) => sourceId !== undefined).map(({ id }) => id));
  const choosePoint = (chosen: string): void => {
    setPoint(chosen);
    onChange({ type: 'reset', variables: action.variables });
  };
  return (
    <>
      {moment && (
        <Radio.Group label={t('point')} value={point} onChange={choosePoint}>
          <Group mt={6}>
            {POINTS.map((one) => (
              <Radio key={one} value={one} label={t(`point.${one}`)} />
            ))}
          </Group>
        </Radio.Group>
      )}
      {point === 'toElement' ? (
        <ElementInput
          label={t(moment ? 'toElement' : 'point')}
          description={t('toElementHint')}
          known={known}
          among={moment?.path.map(({ elementId }) => elementId).filter((id) => !flows.has(id))}
          value={action.toElement}
          onChange={(toElement) => onChange({ ...action, toElement })}
        />
      ) : (
        <NumberInput
          label={t('toEvent')}
          min={1}
          max={moment?.events}
          allowDecimal={false}
          allowNegative={false}
          hideControls
          value={action.toEvent ?? ''}
          onChange={(number) => onChange({ ...action, toEvent: Number(number) || undefined })}
        />
      )}
      <VariablesField
        label={t('corrections')}
        value={action.variables}
        onChange={(variables) => onChange({ ...action, variables })}
        onValidChange={onValidChange}
      />
    </>
  );
}
