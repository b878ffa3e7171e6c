import { readdirSync, readFileSync } from 'node:fs';

/** What a process holds, from Linux's /proc. */
export function processUse(pid: number) {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const mib = (name) => Math.round(Number(new RegExp(`^${name}:\\s+(\\d+)`, 'm').exec(status)[1]) / 1024);
  const parentOf = (other) => {
    try {
      return Number(/^PPid:\s+(\d+)/m.exec(readFileSync(`/proc/${other}/status`, 'utf8'))[1]);
    } catch {
      return 0;
    }
  };
  return {
    memoryMiB: mib('VmRSS'),
    peakMiB: mib('VmHWM'),
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
    children: readdirSync('/proc').filter((name) => /^\d+$/.test(name) && parentOf(name) === pid).length,
  };
}

/** The CPU time that all of a process's threads have used. Linux counts it in hundredths of a second. */
export function cpuMs(pid: number): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
  return (Number(user) + Number(system)) * 10;
}
