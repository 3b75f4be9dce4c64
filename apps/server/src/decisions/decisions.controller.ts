import type { DecisionResult } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { DecisionsService } from './decisions.service.ts';

@Controller()
export class DecisionsController {
  constructor(private readonly decisions: DecisionsService) {}

  @Endpoint('evaluateDecision')
  evaluate(@Input() call: Call<'evaluateDecision'>): Promise<DecisionResult> {
    return this.decisions.evaluate(call);
  }
}
