import type { Place } from './place.js';

export interface Warning {
  /**
   * - `kept`: kustomize loses data here and kustard keeps it, so the two give different objects.
   * - `skipped`: kustomize passes over some input here, and kustard does the same.
   * - `fault`: kustard gives what kustomize gives, or what the settings ask for, and it is likely to do harm.
   */
  readonly code: 'deprecated' | 'no-match' | 'kept' | 'skipped' | 'fault';
  readonly message: string;
  readonly place: Place;
  readonly hint?: string | undefined;
  /** The repair that would mend it. */
  readonly repair?: string | undefined;
  /** For `kept`: a key on the way to each field in which the objects differ from kustomize's because of it. */
  readonly field?: string | undefined;
}
