import type { Place } from './place.js';

export interface Warning {
  /**
   * - `kept`: kustomize loses data here and kustard keeps it, so the two give different objects.
   * - `skipped`: kustomize passes over some input here, and kustard does the same.
   * - `fault`: kustard gives what kustomize gives, or what the settings ask for, and it is likely to do harm.
   * - `ciphertext`: a value that SOPS encrypted is in the output as it is.
   * - `placeholder`: encrypted files were not opened, so their values and the hashes made from them are stand-ins.
   */
  readonly code: 'deprecated' | 'no-match' | 'kept' | 'skipped' | 'fault' | 'ciphertext' | 'placeholder';
  readonly message: string;
  readonly place: Place;
  readonly hint?: string | undefined;
  /** The repair that would mend it. */
  readonly repair?: string | undefined;
  /** For `kept`: a key on the way to each field in which the objects differ from kustomize's because of it. */
  readonly field?: string | undefined;
}
