import type { Feature } from '../feature.ts';
import { DryRuns } from './dry-runs.ts';
import { MigrationsController } from './migrations.controller.ts';
import { MigrationsService } from './migrations.service.ts';

export const migration: Feature = { controllers: [MigrationsController], providers: [DryRuns, MigrationsService] };
