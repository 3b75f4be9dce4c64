import type { Feature } from '../feature.ts';
import { FilesController } from './files.controller.ts';
import { FilesService } from './files.service.ts';
import { KnownNames } from './known-names.ts';
import { ProjectAccess } from './project-access.ts';
import { ProjectsController } from './projects.controller.ts';
import { ProjectsService } from './projects.service.ts';
import { ReleasesService } from './releases.service.ts';
import { ThreadsController } from './threads.controller.ts';
import { ThreadsService } from './threads.service.ts';
import { VersionsController } from './versions.controller.ts';
import { VersionsService } from './versions.service.ts';

export const projects: Feature = {
  controllers: [FilesController, ProjectsController, ThreadsController, VersionsController],
  providers: [
    FilesService,
    KnownNames,
    ProjectAccess,
    ProjectsService,
    ReleasesService,
    ThreadsService,
    VersionsService,
  ],
};
