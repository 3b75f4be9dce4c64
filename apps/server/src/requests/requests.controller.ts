import type { ResponseOf } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { RequestReader } from './request-reader.ts';
import { RequestTypes } from './request-types.ts';
import { RequestsService } from './requests.service.ts';

@Controller()
export class RequestsController {
  constructor(
    private readonly types: RequestTypes,
    private readonly requests: RequestsService,
    private readonly reader: RequestReader,
  ) {}

  @Endpoint('listRequestTypes')
  listTypes(@Input() call: Call<'listRequestTypes'>): Promise<ResponseOf<'listRequestTypes'>> {
    return this.types.list(call);
  }

  @Endpoint('getRequestType')
  getType(@Input() call: Call<'getRequestType'>): Promise<ResponseOf<'getRequestType'>> {
    return this.types.get(call);
  }

  @Endpoint('makeRequest')
  make(@Input() call: Call<'makeRequest'>): Promise<ResponseOf<'makeRequest'>> {
    return this.requests.make(call);
  }

  @Endpoint('searchRequests')
  search(@Input() call: Call<'searchRequests'>): Promise<ResponseOf<'searchRequests'>> {
    return this.reader.search(call);
  }

  @Endpoint('getRequest')
  get(@Input() call: Call<'getRequest'>): Promise<ResponseOf<'getRequest'>> {
    return this.reader.get(call);
  }

  @Endpoint('withdrawRequest')
  withdraw(@Input() call: Call<'withdrawRequest'>): Promise<ResponseOf<'withdrawRequest'>> {
    return this.requests.withdraw(call);
  }
}
