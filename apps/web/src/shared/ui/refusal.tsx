import { Alert } from '@mantine/core';
import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { messageOf } from '../api/problem.ts';

/** Why an action failed, beside the action. It takes a sentence or whatever was thrown, and shows nothing for none. */
export function Refusal({ reason }: { reason: unknown }): ReactNode {
  if (!reason) return null;
  return (
    <Alert
      color="red"
      p="xs"
      icon={<CircleAlert size={16} aria-hidden />}
      styles={{ icon: { marginInlineEnd: 6 }, message: { overflowWrap: 'anywhere' } }}
    >
      {typeof reason === 'string' ? reason : messageOf(reason)}
    </Alert>
  );
}
