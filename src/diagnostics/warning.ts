import type { Place } from './place.js';

export interface Warning {
  /**
   * - `kept`: kustomize loses data here and kustard keeps it, so the two give different objects.
   * - `skipped`: kustomize passes over some input here, and kustard does the same.
   */
  readonly code: 'deprecated' | 'no-match' | 'kept' | 'skipped';
  readonly message: string;
  readonly place: Place;
  readonly hint?: string | undefined;
}
