import type { ReactNode } from 'react';
import { CockpitFrame } from '../frame/cockpit-frame.tsx';

export const OperationPage = (): ReactNode => <CockpitFrame tab="operations" />;
