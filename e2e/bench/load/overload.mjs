// Offered three times what it can do, does it go on finishing work?
import { Millrace } from '@millrace/sdk';
import { startMeter } from '../support/cpu.mjs';
import { median, openLoop } from '../support/load.mjs';
import { memoryOf } from '../support/memory.mjs';
import { count, figure, hundredths, table } from '../support/report.mjs';
import { withNewWarmServer } from './capacity.mjs';

const TIMES = 3;
const KEPT = 0.8;
/** The first lets the queues fill. */
const SPELLS = 4;
const MAX_GROWTH = 1.15;

async function flood({ url, apiKey, run, pid, pids, capacity }, spellMs) {
  // What is refused is dropped, so that the load on offer stays what it is.
  const starter = new Millrace({ url, apiKey, namespace: 'default', retryForMs: 0 });
  const spells = Array.from({ length: SPELLS }, () => ({ times: [], refused: 0, peakMb: 0 }));
  const from = performance.now();
  const spellNow = () => spells[Math.floor((performance.now() - from) / spellMs)];
  const offer = (ref) =>
    run(ref, starter).catch((error) => {
      if (error.code !== 'OVERLOADED') throw error;
      if (spellNow()) spellNow().refused++;
      return false;
    });
  const readMeter = startMeter(pids);
  const watch = setInterval(() => spellNow() && (spellNow().peakMb = memoryOf(pid).peakMb), 250);
  await openLoop(
    offer,
    capacity.perSecond * TIMES,
    () => !spellNow(),
    ({ ms }) => spellNow()?.times.push(ms),
  ).finally(() => clearInterval(watch));
  return { spells, otherCores: readMeter().otherCores };
}

export function overload(context) {
  const spellSeconds = context.settings.seconds * 3;
  return withNewWarmServer(context, async (server) => {
    const { spells, otherCores } = await flood(server, spellSeconds * 1000);
    // A machine's speed drifts, so the flood is held against the capacity on both sides of it.
    const [before, after] = [server.capacity.perSecond, (await server.measureCapacity()).perSecond];
    const perSecond = (before + after) / 2;
    const full = spells.slice(1);
    const kept = full.reduce((sum, { times }) => sum + times.length, 0) / (full.length * spellSeconds) / perSecond;
    const growth = full.at(-1).peakMb / full[0].peakMb;
    const rows = spells.map(({ times, refused, peakMb }, index) => [
      `${index * spellSeconds} to ${(index + 1) * spellSeconds} s`,
      figure(times.length / spellSeconds),
      figure(refused / spellSeconds),
      figure(median(times)),
      figure(peakMb),
    ]);
    const offered = `- Capacity: ${figure(before)} a second before, and ${figure(after)} after. Offered: ${count(Math.round(before * TIMES))}. Other cores: ${hundredths(otherCores)}.`;
    return {
      text: `${table([['', 'completed/s', 'refused/s', 'median ms', "server's peak MB"], ...rows])}\n\n${offered}`,
      goals: [
        {
          goal: `offered ${TIMES} times its capacity, it keeps ${KEPT * 100}%`,
          found: `${figure(kept * 100)}%`,
          isMet: kept >= KEPT,
        },
        {
          goal: 'its memory stops growing',
          found: `${hundredths(growth)} times, from the second spell to the last`,
          isMet: growth <= MAX_GROWTH,
        },
      ],
    };
  });
}
