import { KustardError } from '../../diagnostics/error.js';
import { showError } from '../../secrets/show-error.js';

/** Each way in which a request can fail: its gRPC status, its HTTP status, and its `result` in the metrics. */
export const FAILURES = {
  input: { grpc: 'INVALID_ARGUMENT', http: 422, result: 'error' },
  malformed: { grpc: 'INVALID_ARGUMENT', http: 400, result: 'error' },
  damaged: { grpc: 'DATA_LOSS', http: 400, result: 'error' },
  fault: { grpc: 'INTERNAL', http: 500, result: 'error' },
  unauthorized: { grpc: 'UNAUTHENTICATED', http: 401, result: 'refused' },
  limit: { grpc: 'RESOURCE_EXHAUSTED', http: 413, result: 'refused' },
  busy: { grpc: 'RESOURCE_EXHAUSTED', http: 429, result: 'refused' },
  stopping: { grpc: 'UNAVAILABLE', http: 503, result: 'refused' },
  deadline: { grpc: 'DEADLINE_EXCEEDED', http: 504, result: 'cancelled' },
  cancelled: { grpc: 'CANCELLED', http: 499, result: 'cancelled' },
} as const;

export type FailureKind = keyof typeof FAILURES;

/** A failure as it passes between threads. */
export interface FailureData {
  readonly kind: FailureKind;
  /** For the caller. */
  readonly message: string;
  /** For the log, which every team's operator reads: it quotes no source. */
  readonly summary: string;
}

export class Failure extends Error implements FailureData {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly summary = message,
  ) {
    super(message);
  }

  static of({ kind, message, summary }: FailureData): Failure {
    return new Failure(kind, message, summary);
  }

  static from(error: unknown): Failure {
    if (error instanceof Failure) return error;
    if (error instanceof KustardError) {
      const kind = error.limit === 'timeout' ? 'deadline' : error.limit ? 'limit' : 'input';
      return new Failure(kind, showError(error).trimEnd(), error.message);
    }
    // The message of an unforeseen error may quote the input, and with it a secret.
    const { name = 'Error', message = '', stack = '' } = error instanceof Error ? error : {};
    const frames = stack.slice(stack.indexOf(message) + message.length).match(/(?<=^\s+)at .*/gm) ?? [];
    const text = `kustard failed with an internal ${name}`;
    return new Failure('fault', `${text}. The sidecar's log says where.`, [text, ...frames.slice(0, 5)].join(' '));
  }
}
