import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';

interface ActionFormProps {
  action: { isPending: boolean; mutate: () => void };
  children: ReactNode;
}

/** Runs a mutation when it is submitted, unless that is still running. */
export function ActionForm({ action, children }: ActionFormProps): ReactNode {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (!action.isPending) action.mutate();
      }}
    >
      <Stack gap="sm">{children}</Stack>
    </form>
  );
}
