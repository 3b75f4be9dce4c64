import type { ResponseOf } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { LedgerService } from './ledger.service.ts';

@Controller()
export class LedgerController {
  constructor(private readonly ledger: LedgerService) {}

  @Endpoint('searchEffects')
  effects(@Input() call: Call<'searchEffects'>): Promise<ResponseOf<'searchEffects'>> {
    return this.ledger.effects(call);
  }

  @Endpoint('searchNotices')
  notices(@Input() call: Call<'searchNotices'>): Promise<ResponseOf<'searchNotices'>> {
    return this.ledger.notices(call);
  }
}
