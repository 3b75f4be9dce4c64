import type { ReactNode } from 'react';
import { CockpitFrame } from '../frame/cockpit-frame.tsx';

export const IncidentsPage = (): ReactNode => <CockpitFrame tab="incidents" />;
