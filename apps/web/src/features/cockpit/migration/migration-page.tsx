import type { ReactNode } from 'react';
import { CockpitFrame } from '../frame/cockpit-frame.tsx';

export const MigrationPage = (): ReactNode => <CockpitFrame tab="instances" />;
