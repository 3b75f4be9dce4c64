import type { ReactNode } from 'react';
import { CockpitFrame } from '../frame/cockpit-frame.tsx';

export const MessagesPage = (): ReactNode => <CockpitFrame tab="messages" />;
