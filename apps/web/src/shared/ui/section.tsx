import { Group, Title } from '@mantine/core';
import { useId, type ReactNode } from 'react';

/** A part of a page, under its heading. */
export function Section({
  title,
  actions,
  children,
}: {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const id = useId();
  return (
    <section aria-labelledby={id}>
      <Group justify="space-between" gap={8} mb={10}>
        <Title id={id} order={2} size="h3">
          {title}
        </Title>
        {actions}
      </Group>
      {children}
    </section>
  );
}
