/** Finding what a program started. It takes Linux's `/proc`, and elsewhere finds nothing. */

import { readdirSync, readFileSync } from 'node:fs';
import { addTo } from '../../collections/groups.js';

/** Kills a process, or with a negative id its group. */
export function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has ended, or leads no group.
  }
}

/** One of the files that describe a process, for each process that may be read. */
function described(file: 'stat' | 'environ'): [pid: number, text: string][] {
  const readable = <T>(read: () => T[]): T[] => {
    try {
      return read();
    } catch {
      return [];
    }
  };
  return readable(() => readdirSync('/proc'))
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) =>
      readable((): [number, string][] => [[Number(pid), readFileSync(`/proc/${pid}/${file}`, 'latin1')]]),
    );
}

/** A process and its descendants. */
export function familyOf(pid: number): Set<number> {
  const children = new Map<number, number[]>();
  for (const [child, stat] of described('stat')) {
    addTo(children, Number(stat.slice(stat.lastIndexOf(')')).split(' ')[2]), child);
  }
  const family = new Set([pid]);
  for (const member of family) for (const child of children.get(member) ?? []) family.add(child);
  return family;
}

/** The processes that were started with a variable whose value begins in this way, whoever their parent is now. */
export function startedWith(name: string, start: string): number[] {
  return described('environ').flatMap(([pid, environ]) => (`\0${environ}`.includes(`\0${name}=${start}`) ? [pid] : []));
}
