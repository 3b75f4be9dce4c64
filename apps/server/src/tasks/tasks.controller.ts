import type { ResponseOf } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { AssignmentsService } from './assignments.service.ts';
import { Drafts } from './drafts.ts';
import { TaskReader } from './task-reader.ts';
import { TasksService } from './tasks.service.ts';

@Controller()
export class TasksController {
  constructor(
    private readonly tasks: TasksService,
    private readonly reader: TaskReader,
    private readonly assignments: AssignmentsService,
    private readonly drafts: Drafts,
  ) {}

  @Endpoint('searchTasks')
  search(@Input() call: Call<'searchTasks'>): Promise<ResponseOf<'searchTasks'>> {
    return this.tasks.search(call);
  }

  @Endpoint('getTask')
  get(@Input() call: Call<'getTask'>): Promise<ResponseOf<'getTask'>> {
    return this.reader.get(call);
  }

  @Endpoint('completeTask')
  complete(@Input() call: Call<'completeTask'>): Promise<ResponseOf<'completeTask'>> {
    return this.tasks.complete(call, call.body);
  }

  @Endpoint('completeTasks')
  completeSeveral(@Input() call: Call<'completeTasks'>): Promise<ResponseOf<'completeTasks'>> {
    return this.tasks.completeSeveral(call);
  }

  @Endpoint('claimTask')
  claim(@Input() call: Call<'claimTask'>): Promise<ResponseOf<'claimTask'>> {
    return this.assignments.hold(call, 'ClaimTask');
  }

  @Endpoint('releaseTask')
  release(@Input() call: Call<'releaseTask'>): Promise<ResponseOf<'releaseTask'>> {
    return this.assignments.hold(call, 'ReleaseTask');
  }

  @Endpoint('reassignTask')
  reassign(@Input() call: Call<'reassignTask'>): Promise<ResponseOf<'reassignTask'>> {
    return this.assignments.handOver(call, 'ReassignTask');
  }

  @Endpoint('delegateTask')
  delegate(@Input() call: Call<'delegateTask'>): Promise<ResponseOf<'delegateTask'>> {
    return this.assignments.handOver(call, 'DelegateTask');
  }

  @Endpoint('scheduleTask')
  schedule(@Input() call: Call<'scheduleTask'>): Promise<ResponseOf<'scheduleTask'>> {
    return this.assignments.schedule(call);
  }

  @Endpoint('findTaskPeople')
  findPeople(@Input() call: Call<'findTaskPeople'>): Promise<ResponseOf<'findTaskPeople'>> {
    return this.assignments.findPeople(call);
  }

  @Endpoint('saveDraft')
  saveDraft(@Input() call: Call<'saveDraft'>): Promise<ResponseOf<'saveDraft'>> {
    return this.drafts.save(call);
  }
}
