import type { ReactNode } from 'react';
import { CockpitFrame } from '../frame/cockpit-frame.tsx';

export const InstancePage = (): ReactNode => <CockpitFrame tab="instances" />;
