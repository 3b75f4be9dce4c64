import type { ResponseOf } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { KnownNames } from './known-names.ts';
import { ProjectsService } from './projects.service.ts';
import { ReleasesService } from './releases.service.ts';

@Controller()
export class ProjectsController {
  constructor(
    private readonly projects: ProjectsService,
    private readonly releases: ReleasesService,
    private readonly names: KnownNames,
  ) {}

  @Endpoint('listProjects')
  list(@Input() call: Call<'listProjects'>): Promise<ResponseOf<'listProjects'>> {
    return this.projects.list(call);
  }

  @Endpoint('createProject')
  create(@Input() call: Call<'createProject'>): Promise<ResponseOf<'createProject'>> {
    return this.projects.create(call);
  }

  @Endpoint('getProject')
  get(@Input() call: Call<'getProject'>): Promise<ResponseOf<'getProject'>> {
    return this.projects.get(call);
  }

  @Endpoint('renameProject')
  rename(@Input() call: Call<'renameProject'>): Promise<object> {
    return this.projects.rename(call);
  }

  @Endpoint('deleteProject')
  delete(@Input() call: Call<'deleteProject'>): Promise<object> {
    return this.projects.setDeleted(call, true);
  }

  @Endpoint('recoverProject')
  recover(@Input() call: Call<'recoverProject'>): Promise<object> {
    return this.projects.setDeleted(call, false);
  }

  @Endpoint('purgeProject')
  purge(@Input() call: Call<'purgeProject'>): Promise<object> {
    return this.projects.purge(call);
  }

  @Endpoint('saveProjectSample')
  saveSample(@Input() call: Call<'saveProjectSample'>): Promise<object> {
    return this.projects.saveSample(call);
  }

  @Endpoint('deployProject')
  deploy(@Input() call: Call<'deployProject'>): Promise<ResponseOf<'deployProject'>> {
    return this.releases.deploy(call);
  }

  @Endpoint('getKnownNames')
  knownNames(@Input() call: Call<'getKnownNames'>): Promise<ResponseOf<'getKnownNames'>> {
    return this.names.get(call);
  }
}
