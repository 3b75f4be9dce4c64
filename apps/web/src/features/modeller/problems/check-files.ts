import type { Problem } from '@millrace/xml';
import type { Checked } from './check.ts';
import type { Answer } from './check.worker.ts';
import { t } from './messages.ts';

let worker: Worker | undefined;
/** In the order of the questions, which is that of the answers. */
const waiting: ((answer: Answer) => void)[] = [];

function startWorker(): Worker {
  const started = new Worker(new URL('./check.worker.ts', import.meta.url), { type: 'module' });
  started.addEventListener('message', ({ data }: MessageEvent<Answer>) => waiting.shift()?.(data));
  // Its script did not load. The next question tries again.
  started.addEventListener('error', () => {
    started.terminate();
    worker = undefined;
    for (const answer of waiting.splice(0)) answer({ failure: t('notLoaded') });
  });
  return started;
}

/** What a deployment of exactly these files would report, for each of them. It runs beside the page, in a worker. */
export function checkFiles(files: readonly Checked[]): Promise<Problem[][]> {
  return new Promise((resolve, reject) => {
    worker ??= startWorker();
    waiting.push((answer) => ('problems' in answer ? resolve(answer.problems) : reject(new Error(answer.failure))));
    worker.postMessage(files.map(({ name, content }) => ({ name, content })));
  });
}
