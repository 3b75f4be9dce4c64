import type { ReactNode } from 'react';
import { CockpitFrame } from '../frame/cockpit-frame.tsx';

export const OperationsPage = (): ReactNode => <CockpitFrame tab="operations" />;
