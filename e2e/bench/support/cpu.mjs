// CPU time, from Linux's /proc. On other systems every figure is NaN.
import { readdirSync, readFileSync } from 'node:fs';

const MS_PER_TICK = 10;

function readProcesses() {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((name) => {
      try {
        const fields = readFileSync(`/proc/${name}/stat`, 'utf8').split(') ').at(-1).split(' ').map(Number);
        const [own, reaped] = [fields[11] + fields[12], fields[13] + fields[14]];
        return { pid: Number(name), parent: fields[1], ticks: own + reaped };
      } catch {
        // It ended after the listing.
        return [];
      }
    });
}

function ticksOfTree(processes, root) {
  const children = processes.filter(({ parent }) => parent === root);
  const own = processes.find(({ pid }) => pid === root)?.ticks ?? NaN;
  return children.reduce((sum, { pid }) => sum + ticksOfTree(processes, pid), own);
}

/** Includes what a hypervisor gave to other guests. */
function machineBusyMs() {
  const [, user, nice, system, , , irq, softIrq, steal] = readFileSync('/proc/stat', 'utf8')
    .split(/\s+/, 9)
    .map(Number);
  return (user + nice + system + irq + softIrq + steal) * MS_PER_TICK;
}

function sample(pids) {
  const { user, system } = process.cpuUsage();
  const isLinux = process.platform === 'linux';
  const processes = isLinux ? readProcesses() : [];
  const others = Object.entries(pids).map(([role, pid]) => [role, ticksOfTree(processes, pid) * MS_PER_TICK]);
  return {
    at: performance.now(),
    machineMs: isLinux ? machineBusyMs() : NaN,
    msByRole: { driver: (user + system) / 1000, ...Object.fromEntries(others) },
  };
}

/**
 * Starts to meter this process, as `driver`, and the processes in `pids` with their descendants.
 * `otherCores` is what everything else used meanwhile: near 0 on a quiet machine.
 * @param {Record<string, number>} pids By role.
 */
export function startMeter(pids) {
  const first = sample(pids);
  return function read() {
    const last = sample(pids);
    const used = Object.entries(last.msByRole).map(([role, ms]) => [role, ms - first.msByRole[role]]);
    const cpuMs = used.reduce((sum, [, ms]) => sum + ms, 0);
    const elapsedMs = last.at - first.at;
    const otherCores = Math.max(0, last.machineMs - first.machineMs - cpuMs) / elapsedMs;
    return { elapsedMs, cpuMs, cpuMsByRole: Object.fromEntries(used), otherCores };
  };
}
