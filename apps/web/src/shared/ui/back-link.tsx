import { ActionIcon } from '@mantine/core';
import { Link, type LinkProps } from '@tanstack/react-router';
import { ArrowLeft } from 'lucide-react';
import type { ReactNode } from 'react';

/** Leads from a page to the list that it is in. It goes before the title. */
export const BackLink = ({ to, label }: { to: LinkProps['to']; label: string }): ReactNode => (
  <ActionIcon
    component={Link}
    to={to}
    activeOptions={{ exact: true }}
    variant="subtle"
    color="gray"
    ml={-6}
    aria-label={label}
    title={label}
  >
    <ArrowLeft size={16} aria-hidden />
  </ActionIcon>
);
