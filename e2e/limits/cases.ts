import { job, sequence, start, undoneBy } from '@millrace/engine/diagrams';
import { expect } from 'vitest';
import type { Tenant } from './capped-server.ts';

export const WHY = { reason: 'It is past a limit' };

export const times = (count: number, piece: (index: number) => string) =>
  Array.from({ length: Math.floor(count) }, (_, index) => piece(index)).join('');
export const refusal = (status: number, code: string, words: string) => ({
  status,
  body: { code, detail: expect.stringContaining(words) },
});

/** A step that a cancel must undo, and then these. */
export const afterWork = (...steps: string[]) =>
  sequence(start('start'), job('work'), ...steps) + undoneBy('work', job('undo'));

/** It has parked at a limit, and can be retried, cancelled and undone all the same. */
export async function expectWaysOut(main: Tenant, words: string) {
  const incident = await main.parked();
  expect(incident).toMatchObject({
    code: 'LIMIT_REACHED',
    owner: 'operators',
    message: expect.stringContaining(words),
  });
  await main.sdk.resolveIncident(incident.key, { action: 'retry', ...WHY });
  await main.sdk.cancel('it', WHY);
  await main.complete('undo');
  await main.reaches("status = 'canceled'");
}
