import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { formatList } from '../../../shared/i18n/format.ts';
import type { Change } from '../compare/changes.ts';
import { Notice } from '../editing/with-source.tsx';
import type { Shown } from './decision-stage.ts';
import { t } from './messages.ts';

const LISTED = 3;

const shortened = (items: string[]): string[] =>
  items.length > LISTED ? [...items.slice(0, LISTED), t('moreLosses', { count: items.length - LISTED })] : items;

const describe = ({ kind, title, type, details: [first] }: Change): string =>
  t('loss', { title, detail: kind === 'changed' && first ? first.label : type });

export function Notices({ shown: { file, fault }, toSource }: { shown: Shown; toSource: () => void }): ReactNode {
  const asText = (
    <Button variant="default" size="xs" onClick={toSource}>
      {t('asText')}
    </Button>
  );
  if (fault) return <Notice action={asText}>{t('cannotDraw', { reason: fault })}</Notice>;
  if (!file) return null;
  const { losses, unshown, isUpgraded } = file;
  if (losses.length > 0)
    return <Notice action={asText}>{t('readOnly', { losses: formatList(shortened(losses.map(describe))) })}</Notice>;
  return (
    <>
      {isUpgraded && <Notice>{t('upgraded')}</Notice>}
      {unshown.length > 0 && <Notice action={asText}>{t('unshown', { names: formatList(shortened(unshown)) })}</Notice>}
    </>
  );
}
