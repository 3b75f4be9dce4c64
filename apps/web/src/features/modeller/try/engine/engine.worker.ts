import { checkScenarios } from '../../scenarios/check.ts';
import type { RunRequest, Snapshot } from '../snapshot.ts';
import { Player } from './player.ts';
import { recordScenario } from './record.ts';

const player = new Player();

const services = {
  play: (request: RunRequest): Promise<Snapshot> => player.play(request),
  recordScenario,
  checkScenarios,
};

export type Services = typeof services;
export type Question = { id: number; service: keyof Services; args: unknown[] };
export type Answer = { id: number; result: unknown } | { id: number; failure: string };

async function answer({ id, service, args }: Question): Promise<void> {
  try {
    postMessage({ id, result: await Reflect.apply(services[service], undefined, args) } satisfies Answer);
  } catch (error) {
    postMessage({ id, failure: error instanceof Error ? error.message : String(error) } satisfies Answer);
  }
}

let queue = Promise.resolve();
addEventListener('message', ({ data }: MessageEvent<Question>) => {
  queue = queue.then(() => answer(data));
});
