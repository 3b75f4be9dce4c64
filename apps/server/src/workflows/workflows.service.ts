import { randomUUID } from 'node:crypto';
import { routes, type ResponseOf, type Started, type StartRequest, type Workflow } from '@millrace/api';
import { query, type Identity, type InstanceCommand } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import { hasRole } from '../access/principal.ts';
import { detailsOf } from '../actions/audit-details.ts';
import { auditOf } from '../audit/record.ts';
import { ApiError, fromRejection, invalid } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { whoOf } from '../inbox/actors.ts';
import { Limits } from '../limits.ts';
import { Hindrances } from '../queues/hindrances.ts';
import { ProcessVersions } from '../releases/versions.ts';
import { Clock } from '../time/clock.ts';
import { readDuration, readWait } from '../time/durations.ts';
import type { Request } from '../write-path/orders.ts';
import { requestOf } from '../write-path/requests.ts';
import { Writer } from '../write-path/writer.ts';
import { Results } from './results.ts';
import { WorkflowReader } from './workflow-reader.ts';

type CommandCall = Call<`${'signal' | 'update'}Workflow`>;

@Injectable()
export class WorkflowsService {
  constructor(
    private readonly writer: Writer,
    private readonly reader: WorkflowReader,
    private readonly hindrances: Hindrances,
    private readonly versions: ProcessVersions,
    private readonly results: Results,
    private readonly clock: Clock,
    private readonly limits: Limits,
  ) {}

  start(call: Call<'startWorkflow'>): Promise<Started> {
    const {
      workflowType,
      version,
      taskQueue = 'default',
      input = {},
      idPolicy = 'rejectDuplicate',
      priority,
    } = call.body;
    if (idPolicy === 'terminateRunning' && !hasRole(call.principal, routes.terminateWorkflow.roles)) {
      const role = call.principal.roles.join(', ');
      const detail = `The role "${role}" may not terminate a workflow. Use another idPolicy, or an operator's key.`;
      throw new ApiError(403, 'FORBIDDEN', detail);
    }
    const workflowId = call.body.workflowId ?? call.receipt?.id ?? randomUUID();
    const definition = { id: workflowType, version };
    const settings = {
      starter: whoOf(call.principal),
      idPolicy,
      taskQueue,
      priority,
      timeouts: this.readTimeouts(call.body.timeouts),
    };
    return this.writer.submit(
      requestOf(call, { kind: 'start', workflowId, definition, variables: input, ...settings }),
    );
  }

  async get(call: Call<'getWorkflow'>): Promise<Workflow> {
    const waitMs = readWait(call.query.wait, this.clock.now(), this.limits);
    const closed = waitMs > 0 ? await this.results.ofOne(call, waitMs) : undefined;
    const workflow = closed ?? (await this.reader.read(call));
    const suspended = await this.versions.suspensionOf(call.namespace, workflow);
    return { ...workflow, suspended, hindrances: suspended ? [] : await this.hindrances.of(call.namespace, workflow) };
  }

  signal(call: Call<'signalWorkflow'>): Promise<ResponseOf<'signalWorkflow'>> {
    const { name, input, reason } = call.body;
    // An application's messages are its ordinary work, and would drown the audit log.
    const isMending = reason !== undefined || Boolean(call.principal.person);
    const audit = auditOf(call.principal, 'instance.signal', detailsOf({ type: 'signal', name, input }));
    return this.command(call, { type: 'Signal', name, variables: input ?? {} }, isMending ? { reason, audit } : {});
  }

  update(call: Call<'updateWorkflow'>): Promise<ResponseOf<'updateWorkflow'>> {
    return this.command(call, { type: 'Update', name: call.body.name, variables: call.body.input ?? {} });
  }

  async query({ namespace, id, body }: Call<'queryWorkflow'>): Promise<ResponseOf<'queryWorkflow'>> {
    const context = { now: this.clock.now(), limits: this.limits };
    const answer = await this.reader.inspect(namespace, id, (state) => query(state, body.expression, context));
    if ('rejection' in answer) throw fromRejection(answer.rejection);
    return answer;
  }

  private command<Answer>(call: CommandCall, command: InstanceCommand, more?: Partial<Request>): Promise<Answer> {
    const request = requestOf(call, { kind: 'command', to: { workflowId: call.id }, command });
    return this.writer.submit({ ...request, ...more });
  }

  private readTimeouts({ execution, run }: StartRequest['timeouts'] = {}): Identity['timeouts'] {
    const read = (field: string, text: string | null | undefined): number | undefined => {
      const ms = text == null ? undefined : readDuration(`timeouts.${field}`, text, this.clock.now());
      if (ms !== 0) return ms;
      throw invalid(
        'INVALID_REQUEST',
        `timeouts.${field}: it must be longer than zero. For no time-out, leave it out.`,
      );
    };
    return (execution ?? run) == null
      ? undefined
      : { executionMs: read('execution', execution), runMs: read('run', run) };
  }
}
