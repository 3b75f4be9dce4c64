import type { ReactNode } from 'react';
import { CockpitFrame } from '../frame/cockpit-frame.tsx';

export const AlertsPage = (): ReactNode => <CockpitFrame tab="alerts" />;
