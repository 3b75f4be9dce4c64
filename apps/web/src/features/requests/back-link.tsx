import { ActionIcon } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import { ArrowLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from './messages.ts';

export const BackLink = (): ReactNode => (
  <ActionIcon
    component={Link}
    to="/requests"
    activeOptions={{ exact: true }}
    variant="subtle"
    color="gray"
    ml={-6}
    aria-label={t('back')}
    title={t('back')}
  >
    <ArrowLeft size={16} aria-hidden />
  </ActionIcon>
);
