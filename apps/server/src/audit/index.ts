import type { Feature } from '../feature.ts';
import { AuditLog } from './audit-log.ts';
import { AuditController } from './audit.controller.ts';

export const audit: Feature = { controllers: [AuditController], providers: [AuditLog] };
