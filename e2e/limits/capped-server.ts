import { randomUUID } from 'node:crypto';
import { definitions, end, processOf, sequence, start } from '@millrace/engine/diagrams';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { startServer, type TestServer } from '../support/server.ts';

export const MIB = 1024 * 1024;
/** `npm run test:limits`. Otherwise the limits that take long to reach are lowered, and the largest inputs are smaller. */
export const IS_FULL = process.env.FULL_LIMITS === 'true';
/** Node ends a server whose heap would grow past this. */
const HEAP_MIB = IS_FULL ? 1024 : 256;
/** Buffers are not on the heap. */
const RESIDENT_MIB = HEAP_MIB + 512;

export const scaled = (size: number) => (IS_FULL ? size : size / 100);
/** The cap on time: a case that takes longer fails. */
export const CAP = { timeout: IS_FULL ? 180_000 : 60_000 };

export const inLine = (...elements: string[]) => sequence(start('start'), ...elements, end('end'));

export class Tenant {
  readonly name = randomUUID();

  constructor(private readonly server: TestServer) {}

  get sdk() {
    return this.server.client({ namespace: this.name });
  }

  /** Sends a body as it is, so that no client stands between the server and bad input. */
  async post(path: string, body: unknown, headers = {}) {
    const isRaw = typeof body === 'string' || body instanceof ReadableStream;
    const response = await fetch(`${this.server.url}/v1/namespaces/${this.name}${path}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${this.server.apiKey}`, ...headers },
      body: isRaw ? body : JSON.stringify(body),
      duplex: 'half',
    });
    return { status: response.status, body: await response.json() };
  }

  async start(input = {}) {
    await this.sdk.start({ workflowType: 'main', workflowId: 'it', input });
  }

  async jobs(type: string, max = 1) {
    return (await this.sdk.activateJobs({ types: [type], worker: 'spec', wait: '30s', max, fetchVariables: [] })).jobs;
  }

  async complete(type: string, variables = {}) {
    const [{ key, leaseToken }] = await this.jobs(type);
    await this.sdk.completeJob(key, { leaseToken, variables });
  }

  /** The one incident, once there is one. */
  async parked() {
    await expect.poll(() => this.count('parked'), { ...CAP, interval: 50 }).toBe(1);
    const { items } = await this.sdk.searchIncidents();
    expect(items).toHaveLength(1);
    return items[0];
  }

  async count(filter: string) {
    return (await this.sdk.count({ filter })).count;
  }

  async reaches(filter: string, count = 1) {
    await expect.poll(() => this.count(filter), { ...CAP, interval: 50 }).toBe(count);
  }
}

/** The built server with a cap on its memory. After each case it must be within the cap, and still start workflows. */
export function useCappedServer(limits: Record<string, number> = {}) {
  let server: TestServer;
  let neighbour: Tenant;

  /** A new namespace, in which the process `main` holds `content`. */
  async function tenant(content = inLine(), ...others: string[]) {
    const made = new Tenant(server);
    await server.client().createNamespace({ name: made.name });
    await made.sdk.deploy([{ name: 'main.bpmn', content: definitions(processOf('main', content), ...others) }]);
    return made;
  }

  beforeAll(async () => {
    const variables = Object.entries(limits).map(([name, value]) => [`MILLRACE_LIMIT_${name}`, String(value)]);
    server = await startServer({
      testClock: true,
      env: { NODE_OPTIONS: `--max-old-space-size=${HEAP_MIB}`, ...Object.fromEntries(variables) },
    });
    neighbour = await tenant();
  });
  afterEach(async () => {
    expect(server.output).not.toMatch(/FATAL|ERROR/);
    expect(await neighbour.post('/workflows', { workflowType: 'main' })).toMatchObject({ status: 201 });
    const metrics = await (await fetch(`${server.url}/metrics`)).text();
    expect(Number(/^process_resident_memory_bytes (\d+)/m.exec(metrics)?.[1]) / MIB).toBeLessThan(RESIDENT_MIB);
  });
  afterAll(() => server?.dispose());
  return { tenant, server: () => server };
}
