import { readFileSync } from 'node:fs';

/** A process's resident memory in MB, now and at its highest. Outside Linux both are NaN. */
export function memoryOf(pid) {
  const status = process.platform === 'linux' ? readFileSync(`/proc/${pid}/status`, 'utf8') : '';
  const read = (field) => (Number(new RegExp(`^${field}:\\s+(\\d+) kB`, 'm').exec(status)?.[1]) * 1024) / 1e6;
  return { nowMb: read('VmRSS'), peakMb: read('VmHWM') };
}
