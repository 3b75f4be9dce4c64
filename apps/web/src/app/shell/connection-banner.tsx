import { UnstyledButton } from '@mantine/core';
import { WifiOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { isConnectionLost, reconnect } from '../../shared/live.ts';
import { useStore } from '../../shared/store.ts';
import { t } from '../messages.ts';
import classes from './shell.module.css';

export function ConnectionBanner(): ReactNode {
  const isLost = useStore(isConnectionLost);
  return (
    <div aria-live="polite">
      {isLost && (
        <div className={classes.banner}>
          <WifiOff size={14} aria-hidden />
          {t('connectionLost')}
          <UnstyledButton onClick={reconnect}>{t('reconnect')}</UnstyledButton>
        </div>
      )}
    </div>
  );
}
