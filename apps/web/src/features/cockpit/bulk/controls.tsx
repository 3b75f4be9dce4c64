import { Button, Text } from '@mantine/core';
import type { Operation, OperationStatus } from '@millrace/api';
import { useState, type ReactNode } from 'react';
import { hasRole, useSession } from '../../../shared/session/session.ts';
import { ActionDialog } from '../frame/action-dialog.tsx';
import { api } from './api.ts';
import { t } from './messages.ts';

type Move = 'withdraw' | 'pause' | 'resume' | 'stop';

const MOVES: Partial<Record<OperationStatus, Move[]>> = {
  proposed: ['withdraw'],
  running: ['pause', 'stop'],
  paused: ['resume', 'stop'],
};

/** What an operator can do to it as it stands, apart from deciding on it. */
export function Controls({ operation: { id, status, ownRole, counts } }: { operation: Operation }): ReactNode {
  const [chosen, choose] = useState<Move>();
  const mayWithdraw = hasRole(useSession(), 'admin') || ownRole === 'proposer' || ownRole === 'keyMaker';
  const moves = (MOVES[status] ?? []).filter((move) => move !== 'withdraw' || mayWithdraw);
  return (
    <>
      {moves.map((move) => (
        <Button key={move} variant="default" size="xs" onClick={() => choose(move)}>
          {t(move)}
        </Button>
      ))}
      {chosen && (
        <ActionDialog
          title={t('moveTitle', { move: t(chosen), id })}
          action={t(chosen)}
          isDangerous={chosen === 'stop'}
          submit={(reason) => api(`${chosen}Operation`, { id, body: { reason } })}
          close={() => choose(undefined)}
        >
          <Text size="sm">{t(`hint.${chosen}`, { count: counts.pending })}</Text>
        </ActionDialog>
      )}
    </>
  );
}
