import type { ResponseOf } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { VersionsService } from './versions.service.ts';

@Controller()
export class VersionsController {
  constructor(private readonly versions: VersionsService) {}

  @Endpoint('listProjectVersions')
  list(@Input() call: Call<'listProjectVersions'>): Promise<ResponseOf<'listProjectVersions'>> {
    return this.versions.list(call);
  }

  @Endpoint('createProjectVersion')
  create(@Input() call: Call<'createProjectVersion'>): Promise<ResponseOf<'createProjectVersion'>> {
    return this.versions.create(call);
  }

  @Endpoint('getProjectVersion')
  get(@Input() call: Call<'getProjectVersion'>): Promise<ResponseOf<'getProjectVersion'>> {
    return this.versions.get(call);
  }

  @Endpoint('restoreProjectVersion')
  restore(@Input() call: Call<'restoreProjectVersion'>): Promise<object> {
    return this.versions.restore(call);
  }

  @Endpoint('deleteProjectVersion')
  delete(@Input() call: Call<'deleteProjectVersion'>): Promise<object> {
    return this.versions.delete(call);
  }
}
