import { once } from 'node:events';
import type { Worker } from '@millrace/sdk';
import { Failure } from '../failure.ts';
import { print, warn } from '../output.ts';
import { describeAccess, describeNextSteps, describeServer } from './banner.ts';
import { databaseOf, withServerCode } from './server-code.ts';
import { listenForStop } from './signals.ts';

export interface ServeOptions {
  port: number;
  host: string;
  data: string;
  demo?: boolean;
  testClock?: boolean;
}

export async function serve(options: ServeOptions): Promise<void> {
  const { host, port, demo = false, testClock = false } = options;
  const stop = listenForStop();
  const database = databaseOf(options);
  const apiKey = process.env.MILLRACE_API_KEY?.trim() || undefined;
  if (process.stderr.isTTY && !database.databaseUrl) warn('Opening the embedded database, which takes some seconds…');
  const server = await withServerCode(({ startServer }) =>
    startServer({ host, port, ...database, apiKey, testClock, demo }),
  );
  let workers: Worker[] = [];
  try {
    const { url } = server;
    const demoKey = demo ? server.temporaryKey() : undefined;
    // Printed before anything else can fail, since a first key cannot be shown again.
    print(describeServer(url, database, options));
    print(describeAccess(url, { firstKey: server.firstKey, demoKey, hasOwnKey: apiKey !== undefined }));
    if (demoKey !== undefined && !stop.aborted) {
      const { startDemo } = await import('./demo.ts');
      workers = await startDemo(server, demoKey);
    }
    print(describeNextSteps(url, { demo, testClock, link: await server.signInLink() }));
    const ending = stop.aborted || (await Promise.race([once(stop, 'abort'), server.outdated]));
    if (ending instanceof Error) throw new Failure(ending.message);
    await server.drain();
  } finally {
    await Promise.all(workers.map((worker) => worker.stop()));
    await server.close();
  }
}
