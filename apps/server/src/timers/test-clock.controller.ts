import type { ResponseOf } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { TestClockService } from './test-clock.service.ts';

@Controller()
export class TestClockController {
  constructor(private readonly clock: TestClockService) {}

  @Endpoint('advanceClock')
  advance(@Input() call: Call<'advanceClock'>): Promise<ResponseOf<'advanceClock'>> {
    return this.clock.advance(call);
  }
}
