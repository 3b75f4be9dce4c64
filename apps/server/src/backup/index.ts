import type { Feature } from '../feature.ts';
import { BackupController } from './backup.controller.ts';
import { BackupService } from './backup.service.ts';
import { Pause } from './pause.ts';

export const backup: Feature = { controllers: [BackupController], providers: [BackupService, Pause] };
