import type { ReactNode } from 'react';
import { Page } from '../../shared/ui/page.tsx';
import { t } from './messages.ts';

export function InboxPage(): ReactNode {
  return <Page title={t('title')}>{null}</Page>;
}
