import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Change } from '../compare/changes.ts';
import { Notice } from '../editing/with-source.tsx';
import type { Shown } from './decision-stage.ts';
import { t } from './messages.ts';

const LISTED = 3;

function describe(losses: Change[]): string {
  const listed = losses.slice(0, LISTED).map(({ kind, title, type, details: [first] }) => {
    return t('loss', { title, detail: kind === 'changed' && first ? first.label : type });
  });
  return [...listed, ...(losses.length > LISTED ? [t('moreLosses', { count: losses.length - LISTED })] : [])].join(
    '; ',
  );
}

export function Notices({ shown: { file, fault }, toSource }: { shown: Shown; toSource: () => void }): ReactNode {
  const asText = (
    <Button variant="default" size="xs" onClick={toSource}>
      {t('asText')}
    </Button>
  );
  if (fault) return <Notice action={asText}>{t('cannotDraw', { reason: fault })}</Notice>;
  if (file?.losses.length) return <Notice action={asText}>{t('readOnly', { losses: describe(file.losses) })}</Notice>;
  return file?.isUpgraded && <Notice>{t('upgraded')}</Notice>;
}
