import type { ResourceLimits } from 'node:worker_threads';
import { variableName } from '../../settings/table.js';
import { Failure } from '../jobs/failure.js';

/** Room between our heap limit and V8's, for what is allocated between two looks. */
const HEADROOM_MIB = 1024;
/** Twice V8's default, so that most of what a build of 1,000 objects makes dies young. */
const YOUNG_MIB = 96;

/** V8's limits for a worker whose heap may hold this many bytes. */
export function heapLimits(bytes: number): ResourceLimits {
  return { maxYoungGenerationSizeMb: YOUNG_MIB, maxOldGenerationSizeMb: bytes / 2 ** 20 + HEADROOM_MIB };
}

export function outOfMemory(bytes: number): Failure {
  const hint = `The operator can raise it with ${variableName('worker-memory')} or --worker-memory.`;
  return new Failure('limit', `the build needs too much memory: the limit worker-memory is ${bytes} bytes. ${hint}`);
}
