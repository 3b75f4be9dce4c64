import type { ReactNode } from 'react';
import { CockpitFrame } from '../frame/cockpit-frame.tsx';

export const ProcessPage = (): ReactNode => <CockpitFrame tab="overview" />;
