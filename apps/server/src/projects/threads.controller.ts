import type { ResponseOf } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { ThreadsService } from './threads.service.ts';

@Controller()
export class ThreadsController {
  constructor(private readonly threads: ThreadsService) {}

  @Endpoint('listProjectThreads')
  list(@Input() call: Call<'listProjectThreads'>): Promise<ResponseOf<'listProjectThreads'>> {
    return this.threads.list(call);
  }

  @Endpoint('startProjectThread')
  start(@Input() call: Call<'startProjectThread'>): Promise<ResponseOf<'startProjectThread'>> {
    return this.threads.start(call);
  }

  @Endpoint('replyToProjectThread')
  reply(@Input() call: Call<'replyToProjectThread'>): Promise<object> {
    return this.threads.reply(call);
  }

  @Endpoint('resolveProjectThread')
  resolve(@Input() call: Call<'resolveProjectThread'>): Promise<object> {
    return this.threads.resolve(call);
  }

  @Endpoint('deleteProjectComment')
  deleteComment(@Input() call: Call<'deleteProjectComment'>): Promise<object> {
    return this.threads.deleteComment(call);
  }
}
