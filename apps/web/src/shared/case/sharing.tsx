import { Badge, Checkbox } from '@mantine/core';
import type { ReactNode } from 'react';
import { t } from './messages.ts';

export interface ContributionsProps {
  itemKey: string;
  /** For a request, where nothing can be kept to one step. */
  alwaysShared?: boolean;
  readOnly?: boolean;
}

export const SharedBadge = (): ReactNode => (
  <Badge color="gray" size="sm" title={t('sharedHint')}>
    {t('shared')}
  </Badge>
);

export function ShareChoice({ shared, onChange }: { shared: boolean; onChange: (shared: boolean) => void }): ReactNode {
  return (
    <Checkbox
      size="xs"
      label={t('share')}
      checked={shared}
      onChange={({ currentTarget }) => onChange(currentTarget.checked)}
    />
  );
}
