import type { ResponseOf } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { FilesService } from './files.service.ts';

@Controller()
export class FilesController {
  constructor(private readonly files: FilesService) {}

  @Endpoint('addProjectFiles')
  add(@Input() call: Call<'addProjectFiles'>): Promise<ResponseOf<'addProjectFiles'>> {
    return this.files.add(call);
  }

  @Endpoint('saveProjectFile')
  save(@Input() call: Call<'saveProjectFile'>): Promise<ResponseOf<'saveProjectFile'>> {
    return this.files.save(call);
  }

  @Endpoint('renameProjectFile')
  rename(@Input() call: Call<'renameProjectFile'>): Promise<object> {
    return this.files.rename(call);
  }

  @Endpoint('deleteProjectFile')
  delete(@Input() call: Call<'deleteProjectFile'>): Promise<object> {
    return this.files.delete(call);
  }
}
