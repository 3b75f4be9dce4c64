import type { ReactNode } from 'react';
import { CockpitFrame } from '../frame/cockpit-frame.tsx';

export const OverviewPage = (): ReactNode => <CockpitFrame tab="overview" />;
