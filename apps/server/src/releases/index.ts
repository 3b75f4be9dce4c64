import type { Feature } from '../feature.ts';
import { ControlsService } from './controls.service.ts';
import { ReleasesController } from './releases.controller.ts';
import { Resumption } from './resumption.ts';
import { ProcessVersions } from './versions.ts';

export const releases: Feature = {
  controllers: [ReleasesController],
  providers: [ControlsService, ProcessVersions, Resumption],
};
