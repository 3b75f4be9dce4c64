import type { ActivateRequest, LeasedJob, ResponseOf } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { eachAlone } from '../http/several.ts';
import { JobsService } from './jobs.service.ts';
import { shareLargeValues } from './large-values.ts';

const sentAs = ({ shareValues }: ActivateRequest, jobs: LeasedJob[]): ResponseOf<'activateJobs'> =>
  shareValues ? shareLargeValues(jobs) : { jobs };

@Controller()
export class JobsController {
  constructor(private readonly jobs: JobsService) {}

  @Endpoint('activateJobs')
  async activate(@Input() call: Call<'activateJobs'>): Promise<ResponseOf<'activateJobs'>> {
    return sentAs(call.body, await this.jobs.activate(call));
  }

  @Endpoint('completeJob')
  complete(@Input() call: Call<'completeJob'>): Promise<ResponseOf<'completeJob'>> {
    return this.jobs.answer(call, { type: 'CompleteJob', variables: call.body.variables ?? {} });
  }

  @Endpoint('completeJobs')
  async completeMany(@Input() call: Call<'completeJobs'>): Promise<ResponseOf<'completeJobs'>> {
    const { jobs: completions, next } = call.body;
    const [results, jobs] = await this.jobs.withNextJobs(call, () =>
      eachAlone(completions, 'Completing one of several jobs', async ({ key, leaseToken, variables }) => {
        await this.complete({ ...call, id: key, body: { leaseToken, variables: variables ?? {} } });
        return { status: 200 } as const;
      }),
    );
    return next ? { results, ...sentAs(next, jobs) } : { results };
  }

  @Endpoint('failJob')
  fail(@Input() call: Call<'failJob'>): Promise<ResponseOf<'failJob'>> {
    const { leaseToken: _token, ...failure } = call.body;
    return this.jobs.answer(call, { type: 'FailJob', failure });
  }

  @Endpoint('throwFromJob')
  throw(@Input() call: Call<'throwFromJob'>): Promise<ResponseOf<'throwFromJob'>> {
    const { code, message, variables = {} } = call.body;
    return this.jobs.answer(call, { type: 'ThrowFromJob', code, message, variables });
  }

  @Endpoint('heartbeatJob')
  heartbeat(@Input() call: Call<'heartbeatJob'>): Promise<ResponseOf<'heartbeatJob'>> {
    return this.jobs.heartbeat(call);
  }

  @Endpoint('searchJobs')
  search(@Input() call: Call<'searchJobs'>): Promise<ResponseOf<'searchJobs'>> {
    return this.jobs.search(call);
  }
}
