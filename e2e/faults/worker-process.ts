import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { bundle } from '../../scripts/build/bundle.mjs';
import { ROOT } from '../../scripts/workspaces.mjs';
import { Child } from '../support/child.ts';
import type { TestServer } from '../support/server.ts';

/** Gives a spec a way to start an example's workers in a process that it can kill. Their leases last two seconds. */
export function useWorkerProcess(example: 'order-fulfilment' | 'shipment-recovery') {
  let scratch: string;

  beforeAll(async () => {
    scratch = await mkdtemp(join(tmpdir(), 'millrace-faults-'));
    const files = await bundle(ROOT, { worker: 'e2e/faults/worker.fixture.ts' });
    for (const [name, content] of files.set('package.json', '{"type":"module"}'))
      await writeFile(join(scratch, name), content);
  });

  afterAll(() => rm(scratch, { recursive: true }));

  return (server: TestServer, servicesUrl: string, namespace = 'default') => {
    const env = { MILLRACE_API_KEY: server.apiKey, MILLRACE_NAMESPACE: namespace };
    const worker = new Child([join(scratch, 'worker.js'), example, server.url, servicesUrl], { env });
    onTestFinished(async () => {
      await worker.kill();
    });
    return worker;
  };
}
