import type { ResponseOf } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { QueueLists } from './queue-lists.ts';
import { RulesService } from './rules.service.ts';

@Controller()
export class QueuesController {
  constructor(
    private readonly lists: QueueLists,
    private readonly rules: RulesService,
  ) {}

  @Endpoint('searchJobTypes')
  jobTypes(@Input() call: Call<'searchJobTypes'>): Promise<ResponseOf<'searchJobTypes'>> {
    return this.lists.jobTypes(call);
  }

  @Endpoint('limitJobType')
  limitJobType(@Input() call: Call<'limitJobType'>): Promise<ResponseOf<'limitJobType'>> {
    return this.rules.limit(call, 'type', call.body.type);
  }

  @Endpoint('pauseJobType')
  pause(@Input() call: Call<'pauseJobType'>): Promise<ResponseOf<'pauseJobType'>> {
    return this.rules.pause(call);
  }

  @Endpoint('resumeJobType')
  resume(@Input() call: Call<'resumeJobType'>): Promise<ResponseOf<'resumeJobType'>> {
    return this.rules.resume(call);
  }

  @Endpoint('searchTaskQueues')
  taskQueues(@Input() call: Call<'searchTaskQueues'>): Promise<ResponseOf<'searchTaskQueues'>> {
    return this.lists.taskQueues(call);
  }

  @Endpoint('limitTaskQueue')
  limitTaskQueue(@Input() call: Call<'limitTaskQueue'>): Promise<ResponseOf<'limitTaskQueue'>> {
    return this.rules.limit(call, 'queue', call.body.taskQueue);
  }

  @Endpoint('searchWorkers')
  workers(@Input() call: Call<'searchWorkers'>): Promise<ResponseOf<'searchWorkers'>> {
    return this.lists.workers(call);
  }
}
