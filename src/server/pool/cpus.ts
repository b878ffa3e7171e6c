import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';

/** With fewer, one slow build would hold up every other. */
const FEWEST = 2;
/** A container without a limit sees all of its node's cores, but not all of its memory. */
const MOST_WITHOUT_LIMIT = 4;

/** How many workers suit the container's CPU limit, which Node 20 does not take into account. */
export function workerCount(cgroup = '/sys/fs/cgroup', cores = availableParallelism()): number {
  const read = (name: string): string => {
    try {
      return readFileSync(`${cgroup}/${name}`, 'utf8');
    } catch {
      return '';
    }
  };
  const [quota, period] = (read('cpu.max') || `${read('cpu/cpu.cfs_quota_us')} ${read('cpu/cpu.cfs_period_us')}`)
    .trim()
    .split(/\s+/);
  const limit = Number(quota) / Number(period);
  return Math.max(FEWEST, Math.min(cores, limit > 0 ? Math.ceil(limit) : MOST_WITHOUT_LIMIT));
}
