import type { ResponseOf } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { ApiKeys } from './api-keys.service.ts';
import { Namespaces } from './namespaces.service.ts';

@Controller()
export class AccessController {
  constructor(
    private readonly namespaces: Namespaces,
    private readonly keys: ApiKeys,
  ) {}

  @Endpoint('createNamespace')
  createNamespace(@Input() call: Call<'createNamespace'>): Promise<ResponseOf<'createNamespace'>> {
    return this.namespaces.create(call);
  }

  @Endpoint('createApiKey')
  createApiKey(@Input() call: Call<'createApiKey'>): Promise<ResponseOf<'createApiKey'>> {
    return this.keys.create(call);
  }

  @Endpoint('listApiKeys')
  listApiKeys(@Input() call: Call<'listApiKeys'>): Promise<ResponseOf<'listApiKeys'>> {
    return this.keys.list(call);
  }

  @Endpoint('revokeApiKey')
  revokeApiKey(@Input() call: Call<'revokeApiKey'>): Promise<ResponseOf<'revokeApiKey'>> {
    return this.keys.revoke(call);
  }
}
