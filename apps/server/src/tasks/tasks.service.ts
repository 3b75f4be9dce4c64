import type { Page, ResponseOf, Task } from '@millrace/api';
import { visibleVariables } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import type { Call } from '../http/endpoint.ts';
import { WaitSearch } from '../instances/wait-search.ts';
import { waitView } from '../instances/wait-view.ts';
import { orderForKey, requestOf } from '../write-path/requests.ts';
import { Writer } from '../write-path/writer.ts';

@Injectable()
export class TasksService {
  constructor(
    private readonly waits: WaitSearch,
    private readonly writer: Writer,
  ) {}

  search({ namespace, body }: Call<'searchTasks'>): Promise<Page<Task>> {
    return this.waits.find('task', namespace, body, ({ executionId, state, wait }) => ({
      ...waitView(executionId, state, wait),
      name: wait.name,
      revision: wait.revision,
      variables: visibleVariables(state, wait.activation),
      headers: wait.headers ?? {},
    }));
  }

  complete(call: Call<'completeTask'>): Promise<ResponseOf<'completeTask'>> {
    const { revision, variables = {} } = call.body;
    const order = orderForKey(call, 'task', (serial) => ({ type: 'CompleteTask', serial, revision, variables }));
    return this.writer.submit(requestOf(call, order));
  }
}
