import { Counter, exponentialBuckets, Gauge, Histogram, Registry } from 'prom-client';
import type { Method } from '../jobs/messages.js';

export interface Load {
  readonly queued: number;
  readonly busy: number;
  readonly fetching: number;
}

const METHODS: readonly Method[] = ['generate', 'match', 'parameters', 'render'];
const RESULTS = ['ok', 'error', 'refused', 'cancelled'];

/** No label takes its value from a request, so the number of series is fixed. */
export class Metrics {
  readonly registry = new Registry();
  private readonly registers = [this.registry];

  readonly requests = new Counter({
    name: 'kustard_requests_total',
    help: 'Requests that have ended.',
    labelNames: ['method', 'result'],
    registers: this.registers,
  });
  readonly duration = new Histogram({
    name: 'kustard_request_duration_seconds',
    help: 'Time from the start of a request to its reply, upload and queue included.',
    labelNames: ['method'],
    buckets: [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120],
    registers: this.registers,
  });
  readonly restarts = new Counter({
    name: 'kustard_worker_restarts_total',
    help: 'Workers that died, or were ended to stop a build.',
    registers: this.registers,
  });
  readonly parseCache = new Counter({
    name: 'kustard_parse_cache_total',
    help: 'Look-ups of parsed files.',
    labelNames: ['result'],
    registers: this.registers,
  });
  readonly archiveBytes = new Histogram({
    name: 'kustard_archive_bytes',
    help: 'Packed size of the archives that Argo CD sent.',
    buckets: exponentialBuckets(16 * 1024, 4, 9),
    registers: this.registers,
  });

  constructor(load: () => Load) {
    this.gauge('kustard_queue_length', 'Requests that wait for a worker.', () => load().queued);
    this.gauge('kustard_workers_busy', 'Workers that are building.', () => load().busy);
    this.gauge('kustard_requests_fetching', 'Requests that wait for a remote source.', () => load().fetching);
    // A series that first appears with the value 1 shows no increase, so alerts would miss it.
    for (const method of METHODS) for (const result of RESULTS) this.requests.inc({ method, result }, 0);
    for (const result of ['hit', 'miss']) this.parseCache.inc({ result }, 0);
    this.gauge('process_resident_memory_bytes', 'Memory of the process, workers included.', process.memoryUsage.rss);
  }

  private gauge(name: string, help: string, read: () => number): void {
    const gauge: Gauge = new Gauge({ name, help, registers: this.registers, collect: () => gauge.set(read()) });
  }
}
