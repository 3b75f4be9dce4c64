import type { LeasedJob, Started } from '@millrace/api';
import { definitions } from '@millrace/engine/diagrams';
import type { Network, Reply, Request } from './network.ts';
import { Drawing, JOB_TYPE, NOTICE, type Plan } from './processes.ts';
import type { World } from './world.ts';

const NAMESPACE = 'simulated';
export const IN_NAMESPACE = `/namespaces/${NAMESPACE}`;

const PROCESSES = 4;
const WORKERS = 3;
const LEASE_MS = 1000;
/** Each workflow starts within this time, and gets its messages within as much again. */
export const SPREAD_MS = 1500;

/** Something that a client was told had been done, or had not. Its `token` is in the variables that it sent. */
export interface Claim {
  kind: 'start' | 'message' | 'notice' | 'signal' | 'completion';
  token: string;
  isAccepted: boolean;
  /** The workflow that it is for, if the client knows. */
  workflowId?: string;
}

/** What the clients know, from their own calls alone. */
export class Journal {
  readonly claims: Claim[] = [];
  readonly started: Started[] = [];
  readonly canceled = new Set<string>();
  readonly handOuts: (LeasedJob & { at: number })[] = [];
}

/** Programs that start workflows and send them messages, and workers. Each keeps to the API's rules for a retry. */
export class Clients {
  readonly journal = new Journal();
  /** Jobs that a worker is at. */
  jobsInHand = 0;
  private isWorking = true;
  private tokens = 0;

  constructor(
    private readonly world: World,
    private readonly network: Network,
  ) {}

  async deploy(): Promise<Plan[]> {
    const drawing = new Drawing(this.world.dice);
    const plans = Array.from({ length: PROCESSES }, () => drawing.plan());
    const resources = [{ name: 'all.bpmn', content: definitions(...drawing.processes) }];
    for (const request of [
      { path: '/namespaces', body: { name: NAMESPACE, partitions: this.world.dice.pick([1, 2, 4]) } },
      { path: `${IN_NAMESPACE}/deployments`, body: { resources } },
    ]) {
      const { status, body } = await this.network.call(request);
      if (status >= 300) throw new Error(`${request.path} is refused: ${JSON.stringify(body)}`);
    }
    return plans;
  }

  /** Resolves once everything that the workflows need has been sent, and answered. */
  async run(plans: Plan[], workflows: number): Promise<void> {
    const { dice } = this.world;
    for (let number = 1; number <= WORKERS; number++) this.world.begin(this.work(`worker${number}`));
    await Promise.all([
      ...Array.from({ length: workflows }, (_, index) => this.workflow(`w${index + 1}`, dice.pick(plans))),
      // Those with one key start their instances one after the other.
      ...Array.from({ length: 4 }, () => this.publish('notice', NOTICE, dice.pick(['', 'shared']))),
    ]);
  }

  stopWorking(): void {
    this.isWorking = false;
  }

  private sometime(): Promise<void> {
    return this.world.timeline.pause(this.world.dice.below(SPREAD_MS));
  }

  private async claim<Body>(
    about: Pick<Claim, 'kind' | 'workflowId'>,
    requestFor: (token: string) => Request,
  ): Promise<Reply<Body>> {
    const token = `${about.kind}${++this.tokens}`;
    const request = { idempotencyKey: token, ...requestFor(token) };
    const reply = await this.network.call<Body>({ ...request, path: IN_NAMESPACE + request.path });
    this.journal.claims.push({ ...about, token, isAccepted: reply.status < 300 });
    return reply;
  }

  private async workflow(workflowId: string, { id, messages, signals }: Plan): Promise<void> {
    const published = Promise.all(messages.map((name) => this.publish('message', name, workflowId, workflowId)));
    await this.sometime();
    const { body } = await this.claim<Started>({ kind: 'start', workflowId }, (token) => ({
      path: '/workflows',
      // So that only its idempotency key keeps a late copy from starting a second run.
      body: { workflowType: id, workflowId, idPolicy: 'allowAfterClose', input: { key: workflowId, token } },
    }));
    this.journal.started.push(body);
    const canceled = this.world.dice.oneIn(4) ? this.cancel(workflowId) : undefined;
    await Promise.all([published, canceled, ...signals.map((name) => this.signal(workflowId, name))]);
  }

  private async publish(kind: Claim['kind'], name: string, correlationKey: string, workflowId?: string): Promise<void> {
    await this.sometime();
    await this.sometime();
    await this.claim({ kind, workflowId }, (token) => ({
      path: '/messages',
      body: { name, correlationKey, ttl: '1h', variables: { token } },
    }));
  }

  private async signal(workflowId: string, name: string): Promise<void> {
    await this.sometime();
    await this.claim({ kind: 'signal', workflowId }, (token) => ({
      path: `/workflows/${workflowId}/signal`,
      body: { name, input: { token } },
    }));
  }

  private async cancel(workflowId: string): Promise<void> {
    await this.sometime();
    const path = `${IN_NAMESPACE}/workflows/${workflowId}/cancel`;
    const { status } = await this.network.call({ path, body: { reason: 'No longer needed' }, idempotencyKey: 'once' });
    if (status < 300) this.journal.canceled.add(workflowId);
  }

  private async work(worker: string): Promise<void> {
    const { world, network, journal } = this;
    while (this.isWorking) {
      const poll = { types: [JOB_TYPE], worker, max: 1 + world.dice.below(3), lease: `${LEASE_MS}ms`, wait: '1s' };
      const path = `${IN_NAMESPACE}/jobs:activate`;
      const { body, at } = await network.call<{ jobs?: LeasedJob[] }>({ path, body: poll }, false);
      for (const job of body.jobs ?? []) {
        journal.handOuts.push({ ...job, at });
        this.jobsInHand++;
        world.begin(this.perform(job).finally(() => this.jobsInHand--));
      }
    }
  }

  private async perform({ key, leaseToken }: LeasedJob): Promise<void> {
    const { dice, nemesis, timeline } = this.world;
    const tell = (what: string, more = {}): Promise<unknown> =>
      this.network.call({ path: `${IN_NAMESPACE}/jobs/${key}/${what}`, body: { leaseToken, ...more } });
    if (nemesis.strikes('job abandoned', key)) return;
    // An overdue answer comes just as the lease runs out, or well after.
    const isOverdue = nemesis.strikes('job overdue', key);
    await timeline.pause(dice.below(40) + (isOverdue ? dice.pick([LEASE_MS - 30, 2 * LEASE_MS]) : 0));
    if (dice.oneIn(6)) await tell('heartbeat');
    if (nemesis.strikes('job failed', key)) {
      await tell('fail', { message: 'The service is down.' });
      return;
    }
    await this.claim({ kind: 'completion' }, (token) => ({
      path: `/jobs/${key}/complete`,
      body: { leaseToken, variables: { token } },
      // The lease token alone must be enough.
      ...(dice.oneIn(2) && { idempotencyKey: undefined }),
    }));
  }
}
