import { Injectable } from '@nestjs/common';
import { Directory } from '../accounts/directory.ts';
import { Database } from '../database/database.ts';
import { ApiError, conflict, unknownKey } from '../http/api-error.ts';
import { actorOf } from '../inbox/actors.ts';
import { findEnded } from '../inbox/task-records.ts';
import type { CommandOrder } from '../write-path/orders.ts';
import { orderForKey, requestOf, type Caller } from '../write-path/requests.ts';
import { Writer } from '../write-path/writer.ts';
import { taskGone } from './task-gone.ts';

/** Sends commands to tasks. Whether someone may act on an open task is for the engine to say. */
@Injectable()
export class TaskCommands {
  constructor(
    private readonly database: Database,
    private readonly directory: Directory,
    private readonly writer: Writer,
  ) {}

  async send(call: Caller, commandFor: (serial: number) => CommandOrder['command']): Promise<Record<string, never>> {
    try {
      return await this.writer.submit(requestOf(call, orderForKey(call, 'task', commandFor)));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (error.code === 'TASK_CLAIMED') throw await this.withHoldersName(call, error);
      throw error.code === 'TASK_GONE' ? await this.whyGone(call, error) : error;
    }
  }

  /** The engine knows only the username, with which its message begins. */
  private async withHoldersName({ namespace }: Caller, refusal: ApiError): Promise<ApiError> {
    const [username = '', ...words] = refusal.message.split(' ');
    const holder = (await this.directory.find(namespace.id, [username])).get(username);
    return holder ? conflict(refusal.code, [holder.name, ...words].join(' ')) : refusal;
  }

  /** The state has forgotten whose task it was. Only those who could see it learn what became of it. */
  private async whyGone({ id, principal }: Caller, refusal: ApiError): Promise<ApiError> {
    const ended = await this.database.transaction((sql) => findEnded(sql, id, actorOf(principal)));
    if (ended) return taskGone(ended);
    return principal.person ? unknownKey('task') : refusal;
  }
}
