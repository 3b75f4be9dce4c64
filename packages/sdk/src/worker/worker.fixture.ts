import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { Millrace } from '../client.ts';
import type { JobHandler } from './job.ts';
import type { WorkerOptions } from './options.ts';

interface Scene {
  /** Fields of the one job that is handed out. */
  job?: object;
  /** The code of the 409 that the heartbeat with this number gets, if any. */
  refusal?: (heartbeat: number) => string | undefined;
  options?: WorkerOptions;
}

/** Runs a worker against a server that hands out one job. Gives the answers that it got, each with its call. */
export async function answersOf(handler: JobHandler, scene: Scene = {}): Promise<object[]> {
  const jobs = [{ key: '1', type: 'charge', leaseToken: 'token', variables: {}, ...scene.job }];
  const answers: object[] = [];
  let heartbeats = 0;
  const server = createServer((request, response) => {
    void json(request).then((body) => {
      const call = request.url?.split(/[/:]/).at(-1);
      if (call === 'activate') return response.end(JSON.stringify({ jobs: jobs.splice(0) }));
      const [completion] = (body as { jobs?: { key: string }[] }).jobs ?? [];
      if (completion) {
        const { key: _key, ...answer } = completion;
        answers.push({ call, ...answer });
        return response.end(JSON.stringify({ results: [{ status: 200 }] }));
      }
      if (call === 'heartbeat') heartbeats++;
      else answers.push({ call, ...(body as object) });
      const code = call === 'heartbeat' ? scene.refusal?.(heartbeats) : undefined;
      return response.writeHead(code ? 409 : 200).end(JSON.stringify(code ? { code, detail: 'Stop.' } : {}));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());

  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const charge: JobHandler = (job) => {
    void worker.stop();
    return handler(job);
  };
  const worker = new Millrace({ url, apiKey: 'key' }).work({ charge }, { concurrency: 1, ...scene.options });
  await worker.done;
  return answers;
}
