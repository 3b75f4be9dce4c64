import type { ResponseOf } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { TasksService } from './tasks.service.ts';

@Controller()
export class TasksController {
  constructor(private readonly tasks: TasksService) {}

  @Endpoint('searchTasks')
  search(@Input() call: Call<'searchTasks'>): Promise<ResponseOf<'searchTasks'>> {
    return this.tasks.search(call);
  }

  @Endpoint('completeTask')
  complete(@Input() call: Call<'completeTask'>): Promise<ResponseOf<'completeTask'>> {
    return this.tasks.complete(call);
  }
}
