import { Stack, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import { Logo } from '../../shared/ui/logo.tsx';
import { usePageTitle } from '../../shared/ui/page.tsx';

/** A page before the shell. */
export function Card({ title, hint, children }: { title: string; hint?: string; children: ReactNode }): ReactNode {
  usePageTitle(title);
  return (
    <Stack component="main" maw={372} mx="auto" px="md" pt="16dvh" pb="xl" gap="lg">
      <Stack align="center" gap={6} ta="center" style={{ overflowWrap: 'anywhere' }}>
        <Logo size={40} />
        <Title mt="xs">{title}</Title>
        {hint && <Text c="dimmed">{hint}</Text>}
      </Stack>
      {children}
    </Stack>
  );
}
