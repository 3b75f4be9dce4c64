import { Badge } from '@mantine/core';
import type { User } from '@millrace/api';
import type { ReactNode } from 'react';
import { useSession } from '../../../shared/session/session.ts';
import { useNow } from '../../../shared/ui/relative-time.tsx';
import { t } from '../messages.ts';

export function Badges({ user }: { user: User }): ReactNode {
  const [session, now] = [useSession(), useNow()];
  const badges = [
    ['you', 'blue', user.username === session.username],
    ['disabled', 'red', user.disabled],
    ['away', 'yellow', !user.disabled && user.absence !== null && Date.parse(user.absence.from) <= now],
    ['persona', 'gray', user.isPersona],
    ['noPassword', 'gray', !user.hasPassword && !user.isPersona && !user.disabled],
  ] as const;
  return badges.map(
    ([key, color, applies]) =>
      applies && (
        <Badge key={key} color={color}>
          {t(key)}
        </Badge>
      ),
  );
}
