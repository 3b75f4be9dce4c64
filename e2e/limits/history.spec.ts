import * as draw from '@millrace/engine/diagrams';
import { element, flow, job, on, script, sequence, start } from '@millrace/engine/diagrams';
import { paginate } from '@millrace/sdk';
import { describe, expect, it } from 'vitest';
import { CAP, IS_FULL, scaled, useCappedServer } from './capped-server.ts';
import { afterWork, expectWaysOut, refusal, times, WHY } from './cases.ts';

const HISTORY = {
  EVENTS: IS_FULL ? 200_000 : 8000,
  BYTES: scaled(100_000_000),
  WARNING_EVENTS: IS_FULL ? 20_000 : 2000,
};
const LOWERED = Object.fromEntries(Object.entries(HISTORY).map(([name, value]) => [`HISTORY_${name}`, value]));

const spinning = (step: string) => sequence(start('start'), step) + flow('spin', 'spin');
const thenSpinning = (step: string) => afterWork(step) + flow('spin', 'spin');

describe('a loop that never ends parks at the limit of', CAP, () => {
  const { tenant, server } = useCappedServer(IS_FULL ? {} : LOWERED);

  it('the events in its history, after a warning and in commands of 1,000 steps', async () => {
    const main = await tenant(thenSpinning(element('task', 'spin')));
    await main.start();
    await main.complete('work');
    await main.parked();
    const warnedAt = Number(/has (\d+) events in/.exec(server().output)?.[1]);
    expect(warnedAt).toBeGreaterThanOrEqual(HISTORY.WARNING_EVENTS);
    expect(warnedAt).toBeLessThan(HISTORY.WARNING_EVENTS + 3100);
    const rounds = [0];
    for await (const { type } of paginate((cursor) => main.sdk.history('it', { cursor, limit: 1000 }))) {
      if (type === 'Yielded' && rounds.push(0) > 2) break;
      if (type === 'ElementEntered') rounds[rounds.length - 1]++;
    }
    expect(rounds[1]).toBe(1000);
    await expectWaysOut(main, `${HISTORY.EVENTS} events`);
  });

  it('the bytes of its history', async () => {
    const main = await tenant(thenSpinning(script('spin', 'copy', 'text')));
    await main.start();
    await main.complete('work', { text: 'x'.repeat(1_000_000) });
    await expectWaysOut(main, `${HISTORY.BYTES} bytes of history`);
  });

  it('those, and then grows no further by signals and updates, and can be terminated', async () => {
    const listening = draw.eventSubProcess('noting', on.message('note'), false, job('file'));
    const main = await tenant(spinning(script('spin', 'copy', 'text')) + listening);
    await main.start({ key: 'k', text: 'x'.repeat(1_000_000) });
    await main.parked();

    for (const verb of ['signal', 'update']) {
      expect(await main.post(`/workflows/it/${verb}`, { name: 'note' })).toMatchObject(
        refusal(409, 'LIMIT_REACHED', 'limit'),
      );
    }
    await main.sdk.terminate('it', WHY);
    expect(await main.sdk.get('it')).toMatchObject({ status: 'terminated', incidents: [] });
  });
});

// Most waits take two events, so by default the history is full first.
describe.runIf(IS_FULL)('where the history may be longer, it parks at the limit of', CAP, () => {
  const { tenant } = useCappedServer({ HISTORY_EVENTS: 1_000_000 });

  it('its serials', async () => {
    const timers = times(5, (index) => draw.boundary(`late${index}`, 'spin', on.timer('P1Y')));
    const main = await tenant(thenSpinning(script('spin', 'a', '1')) + timers);
    await main.start();
    await main.complete('work');
    await expectWaysOut(main, '120000 jobs, tasks, timers and incidents');
  });
});
