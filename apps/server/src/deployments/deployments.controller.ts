import type { Deployment, ResponseOf } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { DeployedFiles } from './deployed-files.ts';
import { DeploymentsService } from './deployments.service.ts';
import { ProcessDiagrams } from './process-diagrams.ts';

@Controller()
export class DeploymentsController {
  constructor(
    private readonly deployments: DeploymentsService,
    private readonly files: DeployedFiles,
    private readonly diagrams: ProcessDiagrams,
  ) {}

  @Endpoint('deploy')
  deploy(@Input() call: Call<'deploy'>): Promise<Deployment> {
    return this.deployments.deploy(call, call.body.resources);
  }

  @Endpoint('readDeployedFiles')
  read(@Input() call: Call<'readDeployedFiles'>): Promise<ResponseOf<'readDeployedFiles'>> {
    return this.files.read(call);
  }

  @Endpoint('getProcessDiagram')
  diagram(@Input() call: Call<'getProcessDiagram'>): Promise<ResponseOf<'getProcessDiagram'>> {
    return this.diagrams.get(call);
  }
}
