import { NativeSelect } from '@mantine/core';
import type { Period } from '@millrace/api';
import type { ReactNode } from 'react';
import { t } from './messages.ts';

const PERIODS: Period[] = ['1h', '24h', '7d', '30d', '90d'];

export const periodOf = (text: string | undefined): Period => PERIODS.find((period) => period === text) ?? '24h';

export function PeriodPicker({ value, onChange }: { value: Period; onChange: (period: Period) => void }): ReactNode {
  return (
    <NativeSelect
      size="xs"
      aria-label={t('period')}
      data={PERIODS.map((period) => ({ value: period, label: t(`period.${period}`) }))}
      value={value}
      onChange={({ target }) => onChange(periodOf(target.value))}
    />
  );
}
