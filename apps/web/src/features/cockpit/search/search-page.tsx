import type { ReactNode } from 'react';
import { CockpitFrame } from '../frame/cockpit-frame.tsx';

export const SearchPage = (): ReactNode => <CockpitFrame tab="instances" />;
