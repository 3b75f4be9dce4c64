import type { ReactNode } from 'react';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { t } from './messages.ts';

/** Why, who and when. */
export const Signed = ({ by, reason, at }: { by: string; reason: string | null; at: string }): ReactNode => (
  <>
    {reason === null ? t('by', { who: by }) : t('signed', { reason, who: by })} <RelativeTime time={at} />
  </>
);
