import type { Signature } from '@millrace/api';
import type { ReactNode } from 'react';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { t } from './messages.ts';

/** Why, who and when. */
export const Signed = ({ by, reason, at }: Signature): ReactNode => (
  <>
    {t('signed', { reason, who: by })} <RelativeTime time={at} />
  </>
);
