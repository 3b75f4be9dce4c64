import type { Answer, Question, Services } from './engine/engine.worker.ts';
import { t } from './messages.ts';

interface Waiting {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

const waiting = new Map<number, Waiting>();
let worker: Worker | undefined;
let questions = 0;

/** Ends whatever the engine is doing. The next question starts it anew. */
export function stopEngine(reason = t('stopped')): void {
  worker?.terminate();
  worker = undefined;
  for (const each of waiting.values()) each.reject(new Error(reason));
  waiting.clear();
}

function startWorker(): Worker {
  const started = new Worker(new URL('./engine/engine.worker.ts', import.meta.url), { type: 'module' });
  started.addEventListener('message', ({ data }: MessageEvent<Answer>) => {
    if ('result' in data) waiting.get(data.id)?.resolve(data.result);
    else waiting.get(data.id)?.reject(new Error(data.failure));
    waiting.delete(data.id);
  });
  started.addEventListener('error', () => stopEngine(t('engineMissing')));
  return started;
}

/** The engine runs in a worker, so that no diagram can freeze the page. */
export function askEngine<Service extends keyof Services>(
  service: Service,
  ...args: Parameters<Services[Service]>
): Promise<Awaited<ReturnType<Services[Service]>>> {
  return new Promise((resolve, reject) => {
    const id = ++questions;
    waiting.set(id, { resolve, reject });
    (worker ??= startWorker()).postMessage({ id, service, args } satisfies Question);
  });
}
