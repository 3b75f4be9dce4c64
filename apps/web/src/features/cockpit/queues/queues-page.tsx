import type { ReactNode } from 'react';
import { CockpitFrame } from '../frame/cockpit-frame.tsx';

export const QueuesPage = (): ReactNode => <CockpitFrame tab="queues" />;
