import { overLimit } from '../../settings/limits.js';
import { variableName } from '../../settings/table.js';
import { Failure } from '../jobs/failure.js';
import type { Stage } from '../jobs/messages.js';

/** Where a request stands, and how long it has waited for a worker in all. */
export interface Progress {
  readonly stage: Stage;
  readonly queueMs: number;
}

/** A shorter wait is not why a request ran out of time. */
const NOTABLE_QUEUE_MS = 1000;
const MORE_WORKERS = `The sidecar is overloaded: add repo-server replicas, or CPU and ${variableName('workers')}.`;

const seconds = (ms: number): string => `${(Math.max(0, ms) / 1000).toFixed(1)} s`;

function circumstances({ stage, queueMs }: Progress): string {
  if (stage.name === 'queue') return ` while the request waited in the queue for a worker. ${MORE_WORKERS}`;
  const queued = queueMs >= NOTABLE_QUEUE_MS ? ` The request had waited ${seconds(queueMs)} in the queue.` : '';
  if (stage.name === 'fetch') return ` while the build waited for ${stage.remote}.${queued}`;
  return `${stage.name === 'upload' ? ' while the repository was being sent' : ' while the build ran'}.${queued}`;
}

export function callerGaveUp(allowedMs: number, progress: Progress): Failure {
  const hint = 'Argo CD sets the deadline with controller.repo.server.timeout.seconds.';
  return new Failure(
    'deadline',
    `the caller's deadline passed after ${seconds(allowedMs)}${circumstances(progress)} ${hint}`,
  );
}

export function tookTooLong(timeout: number, progress: Progress): Failure {
  const { reason, hint } = overLimit('the request took too long', 'timeout', timeout);
  return new Failure('deadline', `${reason}. It passed${circumstances(progress)} ${hint}`);
}
