import { CatchBoundary } from '@tanstack/react-router';
import { Suspense, type ReactNode } from 'react';
import { Failed, Loading } from './states.tsx';

const Fallback = ({ error }: { error: unknown }): ReactNode => <Failed error={error} compact />;

/** Around a part that is loaded lazily, so that its delay or failure does not take the page with it. */
export function Boundary({ resetKey = '', children }: { resetKey?: string; children: ReactNode }): ReactNode {
  return (
    <CatchBoundary getResetKey={() => resetKey} errorComponent={Fallback}>
      <Suspense fallback={<Loading compact />}>{children}</Suspense>
    </CatchBoundary>
  );
}
