import type { ResponseOf } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { FiguresService } from './figures.service.ts';

@Controller()
export class FiguresController {
  constructor(private readonly figures: FiguresService) {}

  @Endpoint('getOverview')
  overview(@Input() call: Call<'getOverview'>): Promise<ResponseOf<'getOverview'>> {
    return this.figures.overview(call);
  }

  @Endpoint('getProcessFigures')
  process(@Input() call: Call<'getProcessFigures'>): Promise<ResponseOf<'getProcessFigures'>> {
    return this.figures.process(call);
  }
}
