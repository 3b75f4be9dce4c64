import { randomUUID } from 'node:crypto';
import type { ResponseOf, Started, Workflow } from '@millrace/api';
import type { InstanceCommand } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import { workflowName } from '../access/namespace.ts';
import type { Call } from '../http/endpoint.ts';
import { Limits } from '../limits.ts';
import { Hindrances } from '../queues/hindrances.ts';
import { must } from '../support/collections.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Clock } from '../time/clock.ts';
import { readWait } from '../time/durations.ts';
import { requestOf } from '../write-path/requests.ts';
import { Writer } from '../write-path/writer.ts';
import { Closings } from './closings.ts';
import { WorkflowReader } from './workflow-reader.ts';

/** The safety net for a hint from another node that was lost. */
const LOOK_AGAIN_MS = 5000;

@Injectable()
export class WorkflowsService {
  constructor(
    private readonly writer: Writer,
    private readonly reader: WorkflowReader,
    private readonly hindrances: Hindrances,
    private readonly closings: Closings,
    private readonly clock: Clock,
    private readonly limits: Limits,
    private readonly shutdown: Shutdown,
  ) {}

  start(call: Call<'startWorkflow'>): Promise<Started> {
    const { workflowType, version, taskQueue = 'default', input = {}, idPolicy = 'rejectDuplicate' } = call.body;
    const workflowId = call.body.workflowId ?? call.receipt?.id ?? randomUUID();
    const definition = { id: workflowType, version };
    return this.writer.submit(
      requestOf(call, { kind: 'start', workflowId, idPolicy, definition, taskQueue, variables: input }),
    );
  }

  async get(call: Call<'getWorkflow'>): Promise<Workflow> {
    const waitMs = readWait(call.query.wait, this.clock.now(), this.limits);
    const closed = waitMs > 0 ? await this.untilClosed(call, waitMs) : undefined;
    const workflow = closed ?? must(await this.reader.read(call, false), 'workflow');
    return { ...workflow, hindrances: await this.hindrances.of(call.namespace, workflow) };
  }

  terminate(call: Call<'terminateWorkflow'>): Promise<ResponseOf<'terminateWorkflow'>> {
    return this.command(call, { type: 'Terminate' });
  }

  modify(call: Call<'modifyWorkflow'>): Promise<ResponseOf<'modifyWorkflow'>> {
    const { variables = {}, activate } = call.body;
    return this.command(call, { type: 'Modify', variables, activate });
  }

  private command(
    call: Call<'terminateWorkflow' | 'modifyWorkflow'>,
    command: InstanceCommand,
  ): Promise<Record<string, never>> {
    return this.writer.submit(
      requestOf(call, { kind: 'command', to: { workflowId: call.id }, command }, call.body.reason),
    );
  }

  private async untilClosed(call: Call<'getWorkflow'>, waitMs: number): Promise<Workflow | undefined> {
    const deadline = performance.now() + waitMs;
    const gone = call.hangUp();
    const isOver = (): boolean => performance.now() >= deadline || gone.aborted || this.shutdown.signal.aborted;
    // Watching begins before reading, so that no close falls between the two.
    const watch = this.closings.watch(workflowName(call.namespace.id, call.id), gone);
    try {
      while (!isOver()) {
        const closed = await this.reader.read(call, true);
        if (closed) return closed;
        await watch.next(Math.min(LOOK_AGAIN_MS, Math.ceil(deadline - performance.now())));
      }
      return undefined;
    } finally {
      watch.stop();
    }
  }
}
