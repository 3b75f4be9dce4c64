import type { ReactNode } from 'react';
import { CockpitFrame } from '../frame/cockpit-frame.tsx';

export const AuditPage = (): ReactNode => <CockpitFrame tab="audit" />;
