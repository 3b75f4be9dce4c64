import { CatchBoundary } from '@tanstack/react-router';
import { Suspense, type ReactNode } from 'react';
import { Failed, Loading } from './states.tsx';

const Fallback = ({ error }: { error: unknown }): ReactNode => <Failed error={error} compact />;

interface BoundaryProps {
  /** A failure is forgotten when it changes. */
  resetKey?: string;
  placeholder?: ReactNode;
  children: ReactNode;
}

/** Around a part that is loaded lazily, so that its delay or failure does not take the page with it. */
export function Boundary({ resetKey = '', placeholder, children }: BoundaryProps): ReactNode {
  return (
    <CatchBoundary getResetKey={() => resetKey} errorComponent={Fallback}>
      <Suspense fallback={placeholder ?? <Loading compact />}>{children}</Suspense>
    </CatchBoundary>
  );
}
