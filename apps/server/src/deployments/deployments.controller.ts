import type { Deployment } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { DeploymentsService } from './deployments.service.ts';

@Controller()
export class DeploymentsController {
  constructor(private readonly deployments: DeploymentsService) {}

  @Endpoint('deploy')
  deploy(@Input() call: Call<'deploy'>): Promise<Deployment> {
    return this.deployments.deploy(call);
  }
}
